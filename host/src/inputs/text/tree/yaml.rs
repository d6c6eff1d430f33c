//! YAML as Kubernetes reads it: version 1.1 scalars, anchors and merge keys.

mod plain;

use std::borrow::Cow;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, StrInput, StructureStyle};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{Document, Entry, Kind, MAX_DEPTH, Node};
use crate::inputs::text::Span;

/// A document is held as one tree, at about a hundred bytes for each node.
const MAX_NODES: usize = 20_000_000;
/// What aliases may add to a stream, in nodes: this many, and one more for each byte of it.
const FREE_ALIAS_NODES: usize = 200_000;
/// A string counts as one more node for each of this many bytes.
const BYTES_PER_NODE: usize = 64;

/// Where parsing stopped, and why.
pub struct Error {
    pub offset: usize,
    pub fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("not valid YAML: {0}")]
    Invalid(String),
    #[error("nested deeper than the limit of {MAX_DEPTH} levels")]
    TooDeep,
    #[error("a document has more than the limit of {MAX_NODES} values; give a dump this large as JSON")]
    TooManyValues,
    #[error("the YAML is cut off")]
    CutOff,
    #[error("its aliases expand past the limit")]
    AliasLimit,
    #[error("an alias refers to itself, or to another document")]
    BadAlias,
    #[error("not valid YAML: a value is missing")]
    NoValue,
    #[error("a key is a list or a map")]
    BadKey,
    #[error("a merge key needs a map, or a list of maps")]
    BadMerge,
}

/// Cuts a stream at document markers into parts of at least `size` bytes, to parse side by side.
pub fn split(text: &str, size: usize) -> Vec<Span> {
    let bytes = text.as_bytes();
    // A directive belongs to the marker after it.
    let has_directives = text.starts_with('%') || memchr::memmem::find(bytes, b"\n%").is_some();
    let (mut parts, mut start) = (Vec::new(), 0);
    while !has_directives && start + size < bytes.len() {
        let mut markers = memchr::memmem::find_iter(&bytes[start + size..], b"\n---").map(|at| start + size + at + 1);
        let Some(end) = markers.find(|at| bytes.get(at + 3).is_some_and(u8::is_ascii_whitespace)) else { break };
        parts.push(start..end);
        start = end;
    }
    parts.push(start..text.len());
    parts
}

/// Gives each document in `part` of `text` to `visit`, and returns the spans of the comments.
pub fn parse<'a>(text: &'a str, part: Span, mut visit: impl FnMut(Document<'a>)) -> Result<Vec<Span>, Error> {
    let (mut comments, end) = plain::parse(text, part.clone(), &mut visit);
    if end < part.end {
        comments.extend(parse_any(text, end..part.end, visit)?);
    }
    Ok(comments)
}

/// The same for all of YAML, and with the words for what is none.
fn parse_any<'a>(text: &'a str, part: Span, mut visit: impl FnMut(Document<'a>)) -> Result<Vec<Span>, Error> {
    let options = granit_parser::options! {
        // Looking out for comments slows every token down.
        emit_comments: text[part.clone()].contains('#'),
        max_buffered_comment_events: part.len(),
        block_scalar_eof_without_line_feed: true,
    };
    let mut reader = Reader {
        parser: Parser::new_from_str_with_options(&text[part.clone()], options),
        base: part.start,
        anchors: FxHashMap::default(),
        comments: Vec::new(),
        nodes: 0,
        alias_nodes_left: FREE_ALIAS_NODES + part.len(),
    };
    let mut start = part.start;
    loop {
        let (token, span) = reader.next()?;
        if let Token::End = token {
            return Ok(reader.comments);
        }
        let root = reader.node(token, span, 0)?;
        let (_, marker) = reader.next()?;
        let end = if text[marker.clone()].starts_with("...") { marker.end } else { marker.start };
        visit(Document { root, span: start..end });
        reader.anchors.clear();
        reader.nodes = 0;
        start = end;
    }
}

/// What is needed of the parser's events, which are large and slow to pass around.
enum Token<'a> {
    Scalar {
        value: Cow<'a, str>,
        is_plain: bool,
        anchor: usize,
    },
    Map(StructureStyle, usize),
    List(StructureStyle, usize),
    Alias(usize),
    /// Of a collection, a document or the stream.
    End,
}

struct Anchor<'a> {
    node: Node<'a>,
    nodes: usize,
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    base: usize,
    anchors: FxHashMap<usize, Anchor<'a>>,
    comments: Vec<Span>,
    nodes: usize,
    alias_nodes_left: usize,
}

fn error(span: &Span, fault: Fault) -> Error {
    Error { offset: span.start, fault }
}

fn syntax_error(cause: &ScanError, base: usize) -> Error {
    let fault = match cause.kind() {
        ErrorKind::RecursionLimitExceeded => Fault::TooDeep,
        _ => Fault::Invalid(cause.info()),
    };
    Error { offset: base + cause.marker().byte_offset().unwrap_or_default(), fault }
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<(Token<'a>, Span), Error> {
        loop {
            let mut next = self.parser.next_event();
            let (event, span) = match &mut next {
                Some(Ok((event, span))) => (event, span.byte_range().unwrap_or_default()),
                Some(Err(cause)) => return Err(syntax_error(cause, self.base)),
                None => return Err(error(&(self.base..self.base), Fault::CutOff)),
            };
            let span = self.base + span.start..self.base + span.end;
            let token = match event {
                Event::Scalar { value, style, anchor_id, tag, .. } => {
                    // A tag that YAML does not know, such as `!Ref`, makes a string too.
                    let is_string = tag.as_ref().is_some_and(|tag| {
                        !["bool", "float", "int", "merge", "null"].iter().any(|name| tag.is_yaml_core_schema_tag(name))
                    });
                    let is_plain = matches!(style, ScalarStyle::Plain { .. }) && !is_string;
                    Token::Scalar { value: std::mem::take(value), is_plain, anchor: *anchor_id }
                }
                Event::MappingStart { style, anchor_id, .. } => Token::Map(*style, *anchor_id),
                Event::SequenceStart { style, anchor_id, .. } => Token::List(*style, *anchor_id),
                Event::Alias { anchor_id, .. } => Token::Alias(*anchor_id),
                Event::MappingEnd { .. }
                | Event::SequenceEnd { .. }
                | Event::DocumentEnd { .. }
                | Event::StreamEnd { .. } => Token::End,
                Event::Comment { .. } => {
                    self.comments.push(span);
                    continue;
                }
                _ => continue,
            };
            return Ok((token, span));
        }
    }

    fn spend(&mut self, nodes: usize, span: &Span) -> Result<(), Error> {
        let left = self.alias_nodes_left.checked_sub(nodes);
        self.alias_nodes_left = left.ok_or_else(|| error(span, Fault::AliasLimit))?;
        Ok(())
    }

    fn node(&mut self, token: Token<'a>, span: Span, depth: usize) -> Result<Node<'a>, Error> {
        if depth >= MAX_DEPTH {
            return Err(error(&span, Fault::TooDeep));
        }
        if self.nodes >= MAX_NODES {
            return Err(error(&span, Fault::TooManyValues));
        }
        let earlier_nodes = self.nodes;
        self.nodes += 1;
        let (mut node, anchor) = match token {
            Token::Alias(anchor) => return self.alias(anchor, span, depth),
            Token::Scalar { value, is_plain, anchor } => {
                self.nodes += value.len() / BYTES_PER_NODE;
                (scalar(span, value, is_plain), anchor)
            }
            Token::List(style, anchor) => (self.list(span, style, depth)?, anchor),
            Token::Map(style, anchor) => (self.map(span, style, depth)?, anchor),
            Token::End => return Err(error(&span, Fault::NoValue)),
        };
        if anchor != 0 {
            node.is_shared = true;
            let nodes = self.nodes - earlier_nodes;
            self.spend(nodes, &node.span)?;
            self.anchors.insert(anchor, Anchor { node: node.clone(), nodes });
        }
        Ok(node)
    }

    fn alias(&mut self, anchor: usize, span: Span, depth: usize) -> Result<Node<'a>, Error> {
        let missing = || error(&span, Fault::BadAlias);
        let nodes = self.anchors.get(&anchor).ok_or_else(missing)?.nodes;
        self.spend(nodes, &span)?;
        self.nodes += nodes;
        let node = &self.anchors.get(&anchor).ok_or_else(missing)?.node;
        if depth + height(node) > MAX_DEPTH {
            return Err(error(&span, Fault::TooDeep));
        }
        Ok(Node { alias: Some(span), ..node.clone() })
    }

    fn list(&mut self, mut span: Span, style: StructureStyle, depth: usize) -> Result<Node<'a>, Error> {
        let (mut items, is_flow) = (Vec::new(), style == StructureStyle::Flow);
        loop {
            match self.next()? {
                (Token::End, end) => {
                    span.end = if is_flow { end.end } else { span.end };
                    return Ok(Node::new(span, Kind::List(items), is_flow));
                }
                (token, at) => {
                    let item = self.node(token, at, depth + 1)?;
                    span.end = span.end.max(item.written().end);
                    items.push(item);
                }
            }
        }
    }

    fn map(&mut self, mut span: Span, style: StructureStyle, depth: usize) -> Result<Node<'a>, Error> {
        let (mut entries, mut merged, is_flow) = (Vec::new(), Vec::new(), style == StructureStyle::Flow);
        loop {
            let (token, key_span) = self.next()?;
            if let Token::End = token {
                span.end = if is_flow { key_span.end } else { span.end };
                // Later entries win, so merged ones go first, and the first merged map last.
                if !merged.is_empty() {
                    entries.splice(0..0, merged.into_iter().rev().flatten());
                }
                return Ok(Node::new(span, Kind::Map(entries), is_flow));
            }
            let is_merge = matches!(&token, Token::Scalar { value, is_plain: true, .. } if value == "<<");
            let key = self.key(token, &key_span, depth)?;
            let (token, at) = self.next()?;
            let mut value = self.node(token, at, depth + 1)?;
            if value.is_null() && value.alias.is_none() && (value.span.is_empty() || value.span.start < key_span.end) {
                value.span = key_span.end..key_span.end;
            }
            span.end = span.end.max(value.written().end);
            if is_merge {
                merged.extend(merge_sources(value, &key_span)?);
            } else {
                entries.push(Entry { key, key_span, value });
            }
        }
    }

    fn key(&mut self, token: Token<'a>, span: &Span, depth: usize) -> Result<Cow<'a, str>, Error> {
        if let Token::Scalar { value, anchor: 0, is_plain } = token {
            self.nodes += value.len() / BYTES_PER_NODE;
            return Ok(if is_plain { plain_key(value) } else { value });
        }
        match self.node(token, span.clone(), depth + 1)?.kind {
            Kind::String(key) => Ok(key),
            Kind::Literal(key) => Ok(key.to_string().into()),
            _ => Err(error(span, Fault::BadKey)),
        }
    }
}

fn scalar(span: Span, value: Cow<str>, is_plain: bool) -> Node {
    let literal = if is_plain { literal(&value) } else { None };
    Node::new(span, literal.map_or(Kind::String(value), Kind::Literal), false)
}

fn height(node: &Node) -> usize {
    let children = node.items().iter().chain(node.entries().iter().map(|entry| &entry.value));
    1 + children.map(height).max().unwrap_or(0)
}

fn merge_sources<'a>(value: Node<'a>, key: &Span) -> Result<Vec<Vec<Entry<'a>>>, Error> {
    let maps = if let Kind::List(maps) = value.kind { maps } else { vec![value] };
    let entries = |map: Node<'a>| match map.kind {
        Kind::Map(mut entries) => {
            for entry in &mut entries {
                entry.value.is_shared = true;
            }
            Ok(entries)
        }
        _ => Err(error(key, Fault::BadMerge)),
    };
    maps.into_iter().map(entries).collect()
}

/// To Kubernetes and conftest, the key `on` is `true`, and `010` is `8`.
fn plain_key(written: Cow<str>) -> Cow<str> {
    match literal(&written) {
        None | Some(Value::Null) => written,
        Some(literal) => literal.to_string().into(),
    }
}

/// What a plain scalar means, unless it is a string.
pub fn literal(text: &str) -> Option<Value> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "y" | "Y" => Some(true.into()),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "n" | "N" => Some(false.into()),
        _ if text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => number(&text.replace('_', "")),
        _ => None,
    }
}

fn number(text: &str) -> Option<Value> {
    let prefixes = [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8), ("", 10)];
    let whole =
        prefixes.iter().find_map(|(prefix, radix)| i64::from_str_radix(text.strip_prefix(prefix)?, *radix).ok());
    whole.map(Value::from).or_else(|| serde_json::Number::from_f64(text.parse().ok()?).map(Value::from))
}

#[cfg(test)]
mod tests;
