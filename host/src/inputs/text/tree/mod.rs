//! A YAML or JSON document that knows where each of its values is written.

mod deserialize;
mod json;
mod yaml;

use std::borrow::Cow;

use serde_json::Value;

pub use json::{Paths, check as check_json, outline as outline_json, parse as parse_json};
pub use yaml::literal as yaml_literal;
pub use yaml::split as split_yaml;

use super::raw_json::{self, JsonError};
use super::{Span, Text, span_of};
use crate::inputs::text::attribute::Step;

/// How deep a document may be nested. Policies can parse this much.
const MAX_DEPTH: usize = 120;
/// How many documents or objects one JSON list may hold. Each takes memory, however short its text.
pub const MAX_ITEMS: usize = 2_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Syntax {
    Json,
    #[default]
    Yaml,
}

#[derive(Debug, thiserror::Error)]
pub enum SyntaxError {
    #[error("it is empty")]
    Empty,
    #[error("nested deeper than the limit of {MAX_DEPTH} levels")]
    TooDeep,
    #[error("a list has more than the limit of {MAX_ITEMS} items")]
    TooManyItems,
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error("not valid JSON: a string has a broken `\\u` escape")]
    BrokenEscape,
    #[error("{fault} at line {line} column {column}")]
    Yaml { fault: yaml::Fault, line: usize, column: usize },
}

pub struct Document<'a> {
    pub root: Node<'a>,
    /// In YAML, from its `---` or the end of the document before it.
    pub span: Span,
}

/// Gives each document in `part` of `text` to `visit`, and returns the spans of the comments.
pub fn parse<'a>(
    text: &'a Text,
    syntax: Syntax,
    part: Span,
    mut visit: impl FnMut(Document<'a>),
) -> Result<Vec<Span>, SyntaxError> {
    if syntax == Syntax::Yaml {
        return yaml::parse(text, part, visit).map_err(|error| {
            let position = text.position(error.offset);
            SyntaxError::Yaml { fault: error.fault, line: position.line, column: position.column }
        });
    }
    for value in raw_json::values(&text[part]) {
        let value = value?;
        visit(Document { root: json::parse(text, value)?, span: span_of(text, value) });
    }
    Ok(Vec::new())
}

/// The documents of a string of YAML or JSON, as a JSON list.
pub fn documents_in(text: &str) -> Option<String> {
    Some(Value::from(values_in(text)?).to_string())
}

pub fn values_in(text: &str) -> Option<Vec<Value>> {
    let (text, mut documents) = (Text::new("".as_ref(), text.into()), Vec::new());
    parse(&text, Syntax::Yaml, 0..text.len(), |document| documents.push(document.root.to_value())).ok()?;
    documents.retain(|document| !document.is_null());
    Some(documents)
}

/// The first document in `part` of `text`.
pub fn parse_one(text: &Text, syntax: Syntax, part: Span) -> Result<Node<'_>, SyntaxError> {
    let mut first = None;
    parse(text, syntax, part, |document| {
        first.get_or_insert(document.root);
    })?;
    first.ok_or(SyntaxError::Empty)
}

#[derive(Clone)]
pub struct Node<'a> {
    pub span: Span,
    pub kind: Kind<'a>,
    /// Written with brackets or braces.
    pub is_flow: bool,
    /// An anchor, or what an alias or a merge key stands for. An edit of it has other readers.
    pub is_shared: bool,
    /// Where the alias is, if one stands here. `span` is then its anchor's.
    pub alias: Option<Span>,
}

#[derive(Clone)]
pub enum Kind<'a> {
    String(Cow<'a, str>),
    /// Null, a boolean or a number.
    Literal(Value),
    List(Vec<Node<'a>>),
    Map(Vec<Entry<'a>>),
}

#[derive(Clone)]
pub struct Entry<'a> {
    pub key: Cow<'a, str>,
    pub key_span: Span,
    pub value: Node<'a>,
}

impl<'a> Node<'a> {
    fn new(span: Span, kind: Kind<'a>, is_flow: bool) -> Self {
        Self { span, kind, is_flow, is_shared: false, alias: None }
    }

    /// The text that stands for this node in its parent.
    pub fn written(&self) -> Span {
        self.alias.clone().unwrap_or_else(|| self.span.clone())
    }

    pub fn entries(&self) -> &[Entry<'a>] {
        if let Kind::Map(entries) = &self.kind { entries } else { &[] }
    }

    pub fn items(&self) -> &[Node<'a>] {
        if let Kind::List(items) = &self.kind { items } else { &[] }
    }

    /// Of repeated keys the last one counts, as it does for Kubernetes.
    pub fn entry(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries().iter().rfind(|entry| entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub fn child(&self, step: &Step) -> Option<&Self> {
        match step {
            Step::Key(key) => self.get(key),
            Step::Index(index) => self.items().get(*index),
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Kind::String(text) = &self.kind { Some(text) } else { None }
    }

    /// A string, or a name that YAML took for a number or a boolean.
    pub fn as_text(&self) -> Option<Cow<'_, str>> {
        match &self.kind {
            Kind::Literal(value) if !value.is_null() => Some(value.to_string().into()),
            _ => self.as_str().map(Cow::Borrowed),
        }
    }

    pub fn at(&self, path: &[Step]) -> Option<&Self> {
        path.iter().try_fold(self, Self::child)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Literal(Value::Null))
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self.kind, Kind::String(_) | Kind::Literal(_))
    }

    pub fn to_value(&self) -> Value {
        match &self.kind {
            Kind::String(text) => text.as_ref().into(),
            Kind::Literal(value) => value.clone(),
            Kind::List(items) => items.iter().map(Self::to_value).collect(),
            Kind::Map(entries) => entries.iter().map(|entry| (entry.key.as_ref(), entry.value.to_value())).collect(),
        }
    }
}
