//! JSON as a tree.

use super::{Entry, Kind, MAX_DEPTH, Node, SyntaxError};
use crate::inputs::text::{raw_json, span_of};

/// The tree of `json`, which is one valid value and a slice of `text`.
pub fn parse<'a>(text: &str, json: &'a str) -> Result<Node<'a>, SyntaxError> {
    node(text, json, 0)
}

fn node<'a>(text: &str, json: &'a str, depth: usize) -> Result<Node<'a>, SyntaxError> {
    if depth >= MAX_DEPTH {
        return Err(SyntaxError::TooDeep);
    }
    let string = |json| raw_json::string(json).ok_or(SyntaxError::BrokenEscape);
    let kind = match json.as_bytes().first() {
        Some(b'{') => {
            let entry = |(key, value)| {
                Ok(Entry { key: string(key)?, key_span: span_of(text, key), value: node(text, value, depth + 1)? })
            };
            Kind::Map(raw_json::entries(json).map(entry).collect::<Result<_, SyntaxError>>()?)
        }
        Some(b'[') => {
            Kind::List(raw_json::items(json).map(|item| node(text, item, depth + 1)).collect::<Result<_, _>>()?)
        }
        Some(b'"') => Kind::String(string(json)?),
        _ => Kind::Literal(raw_json::parse(json)?),
    };
    Ok(Node::new(span_of(text, json), kind, true))
}
