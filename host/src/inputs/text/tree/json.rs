//! JSON as a tree, whole or only along some paths. A tree takes up to fifty times the memory of its text.

use rustc_hash::FxHashMap;

use super::{Entry, Kind, MAX_DEPTH, Node, SyntaxError};
use crate::inputs::text::attribute::Step;
use crate::inputs::text::raw_json::{self, Token};
use crate::inputs::text::span_of;

/// The parts of a document that a reader will look into.
#[derive(Default)]
pub struct Paths(FxHashMap<String, Paths>);

impl Paths {
    pub fn add(&mut self, path: &[Step]) {
        let mut level = self;
        for step in path {
            level = level.0.entry(step.as_key().into()).or_default();
        }
    }
}

#[derive(Clone, Copy)]
enum Detail<'a> {
    Whole,
    Along(&'a Paths),
    /// A map or a list is left empty.
    Nothing,
}

impl Detail<'_> {
    fn of_child(self, key: &str) -> Self {
        match self {
            Self::Along(paths) => paths.0.get(key).map_or(Self::Nothing, Self::Along),
            other => other,
        }
    }
}

/// Finds what JSON's grammar allows and a policy could not read. `json` is one valid value.
pub fn check(json: &str) -> Result<(), SyntaxError> {
    if raw_json::is_plain(json) {
        return Ok(());
    }
    let mut depth = 0;
    for token in raw_json::tokens(json) {
        match token {
            Token::Close(_) => depth -= 1,
            _ if depth >= MAX_DEPTH => return Err(SyntaxError::TooDeep),
            Token::Open(_) => depth += 1,
            Token::Key(text) | Token::String(text) => {
                raw_json::string(text).ok_or(SyntaxError::BrokenEscape)?;
            }
            Token::Literal(text) => {
                raw_json::parse(text)?;
            }
            Token::Separator(_) => {}
        }
    }
    Ok(())
}

/// The tree of `json`, which is one valid value and a slice of `text`.
pub fn parse<'a>(text: &str, json: &'a str) -> Result<Node<'a>, SyntaxError> {
    check(json)?;
    node(text, json, Detail::Whole)
}

/// Like [`parse`], for checked JSON. Maps that no path reaches are left empty, as are lists that none leads into.
pub fn outline<'a>(text: &str, json: &'a str, paths: &Paths) -> Result<Node<'a>, SyntaxError> {
    node(text, json, Detail::Along(paths))
}

fn node<'a>(text: &str, json: &'a str, detail: Detail) -> Result<Node<'a>, SyntaxError> {
    let string = |json| raw_json::string(json).ok_or(SyntaxError::BrokenEscape);
    let kind = match (json.as_bytes().first(), detail) {
        (Some(b'{'), Detail::Nothing) => Kind::Map(Vec::new()),
        (Some(b'{'), _) => {
            let mut entries = Vec::new();
            for (quoted, value) in raw_json::entries(json) {
                let key = string(quoted)?;
                let value = node(text, value, detail.of_child(&key))?;
                entries.push(Entry { key, key_span: span_of(text, quoted), value });
            }
            Kind::Map(entries)
        }
        (Some(b'['), Detail::Nothing) => Kind::List(Vec::new()),
        (Some(b'['), Detail::Along(paths)) if paths.0.is_empty() => Kind::List(Vec::new()),
        (Some(b'['), _) => {
            let mut items = Vec::new();
            for (index, item) in raw_json::items(json).enumerate() {
                items.push(node(text, item, detail.of_child(&index.to_string()))?);
            }
            Kind::List(items)
        }
        (Some(b'"'), _) => Kind::String(string(json)?),
        _ => Kind::Literal(raw_json::parse(json)?),
    };
    Ok(Node::new(span_of(text, json), kind, true))
}
