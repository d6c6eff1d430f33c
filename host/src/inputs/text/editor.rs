//! The text of edits to YAML and JSON, in the layout that is already there.

use serde_json::{Value, json};

use super::tree::{self, Kind, Node};
use super::{Span, indentation, line_end, line_start, newline};
use crate::inputs::text::attribute::Step;

pub type Splice = (Span, String);

pub struct Editor<'a> {
    pub text: &'a str,
    pub is_json: bool,
}

/// `value`, inside the maps and lists that `path` leads through.
pub fn nest(path: &[Step], value: &Value) -> Option<Value> {
    path.iter().rev().try_fold(value.clone(), |inner, step| match step {
        Step::Key(key) => Some(json!({key.as_ref(): inner})),
        Step::Index(index) => (*index == 0).then(|| json!([inner])),
    })
}

/// The written text of each of a collection's own entries or items, in order.
fn members(node: &Node) -> Vec<Span> {
    let entries =
        node.entries().iter().map(|entry| entry.key_span.start..entry.value.written().end.max(entry.key_span.end));
    entries.chain(node.items().iter().map(Node::written)).filter(|span| node.span.contains(&span.start)).collect()
}

/// Whether YAML reads `text` as this string when it has no quotes.
fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c))
        && tree::yaml_literal(text).is_none()
}

impl Editor<'_> {
    /// Sets `path`, making its parents as needed.
    pub fn set(&self, node: &Node, path: &[Step], value: &Value) -> Option<Splice> {
        let (step, rest) = path.split_first()?;
        let has_room = |child: &&Node| match (&child.kind, rest.first()) {
            (Kind::Map(entries), Some(_)) => !entries.is_empty(),
            (Kind::List(items), Some(_)) => !items.is_empty(),
            _ => false,
        };
        if let Some(child) = node.child(step).filter(has_room) {
            return self.set(child, rest, value);
        }
        let (Step::Key(key), Kind::Map(_)) = (step, &node.kind) else {
            return Some((node.child(step)?.written(), self.flow(&nest(rest, value)?, None)));
        };
        let (members, value) = (members(node), nest(rest, value)?);
        let anchor = members.last().map_or(node.span.start, |last| last.start);
        let is_one_line = node.is_flow && !self.text[node.span.start..anchor].contains(['\n', '\r']);
        let indent = if is_one_line {
            // Finding the line's start would cost the whole of a minified file.
            String::new()
        } else if node.is_flow {
            indentation(self.text, anchor).into()
        } else {
            " ".repeat(anchor - line_start(self.text, anchor))
        };
        let entry = if node.is_flow {
            let value = self.flow(&value, if is_one_line { None } else { Some(&indent) });
            format!("{}: {value}", self.scalar(&key.as_ref().into()))
        } else {
            self.block(&json!({key.as_ref(): value}), &indent)
        };
        let on_next_line = || format!("{}{indent}{entry}", newline(self.text));
        let insert = |at: usize, text| Some((at..at, text));
        match (node.entry(key).filter(|old| node.span.contains(&old.key_span.start)), members.last()) {
            (Some(old), _) => {
                Some((old.key_span.start..self.end_of(old.key_span.start..old.value.written().end), entry))
            }
            (_, None) if node.is_flow => insert(node.span.start + 1, entry),
            (_, Some(last)) if is_one_line => insert(last.end, format!(", {entry}")),
            // After the last entry it would add a comma to the user's line, which a patch would have to show.
            (_, Some(_)) if self.is_json => insert(members[0].start, format!("{entry},{}{indent}", newline(self.text))),
            (_, Some(last)) if node.is_flow => insert(last.end, format!(",{}", on_next_line())),
            _ => insert(line_end(self.text, self.end_of(node.span.clone())), on_next_line()),
        }
    }

    /// Where an entry's text ends. A block scalar's span has line breaks, and an empty value's lacks the colon.
    fn end_of(&self, span: Span) -> usize {
        let end = span.start + self.text[span.start..span.end.max(span.start)].trim_end().len();
        end + usize::from(self.text[end..].starts_with(':'))
    }

    /// Removes an entry or an item. A comment on its line stays.
    pub fn remove(&self, root: &Node, path: &[Step]) -> Option<Splice> {
        let (step, parents) = path.split_last()?;
        let (parent, text) = (root.at(parents)?, self.text);
        let value = parent.child(step)?.written();
        let start = parent.entry(&step.as_key()).map_or(value.start, |entry| entry.key_span.start);
        let (members, end) = (members(parent), self.end_of(start..value.end));
        let position = members.iter().position(|member| member.start == start);
        if let Some(position) = position.filter(|_| parent.is_flow) {
            let span = match (position.checked_sub(1), members.get(position + 1)) {
                (_, Some(next)) => start..next.start,
                (Some(previous), None) => members[previous].end..end,
                (None, None) => parent.span.start + 1..parent.span.end - 1,
            };
            return Some((span, String::new()));
        }
        let is_item = matches!(parent.kind, Kind::List(_));
        let start = if is_item { text[..start].rfind('-')? } else { start };
        if parent.entries().len() + parent.items().len() == 1 {
            let colon = text[..start].trim_end().len();
            let empty = if is_item { "[]" } else { "{}" };
            let follows_key = text[..colon].ends_with(':') && !text[line_start(text, colon)..colon].contains('#');
            return Some(if follows_key { (colon..end, format!(" {empty}")) } else { (start..end, empty.into()) });
        }
        let (first, last) = (line_start(text, start), line_end(text, end));
        let span = if text[first..start].trim().is_empty() && text[end..last].trim().is_empty() {
            if last < text.len() {
                first..last + newline(&text[last..]).len()
            } else {
                text[..first].trim_end().len()..last
            }
        } else {
            start..text.len() - text[end..].trim_start().len()
        };
        Some((span, String::new()))
    }

    fn scalar(&self, value: &Value) -> String {
        match value {
            Value::String(text) if !self.is_json && is_word(text) => text.clone(),
            _ => value.to_string(),
        }
    }

    /// With an `indent`, JSON is spread over lines.
    fn flow(&self, value: &Value, indent: Option<&String>) -> String {
        let join = |members: Vec<String>| members.join(", ");
        match (value, indent) {
            (_, Some(indent)) if self.is_json => {
                format!("{value:#}").replace('\n', &format!("{}{indent}", newline(self.text)))
            }
            (Value::Array(items), _) => format!("[{}]", join(items.iter().map(|item| self.flow(item, None)).collect())),
            (Value::Object(entries), _) => {
                let entry = |(key, value): (&String, _)| {
                    format!("{}: {}", self.scalar(&key.as_str().into()), self.flow(value, None))
                };
                format!("{{{}}}", join(entries.iter().map(entry).collect()))
            }
            _ => self.scalar(value),
        }
    }

    /// A value whose first line is already indented.
    fn block(&self, value: &Value, indent: &str) -> String {
        let (inner, newline) = (format!("{indent}  "), newline(self.text));
        let is_nested = |value: &Value| {
            value.as_object().is_some_and(|entries| !entries.is_empty())
                || value.as_array().is_some_and(|items| items.iter().any(Value::is_object))
        };
        let entry = |(key, value): (&String, _)| {
            let key = self.scalar(&key.as_str().into());
            if is_nested(value) {
                format!("{key}:{newline}{inner}{}", self.block(value, &inner))
            } else {
                format!("{key}: {}", self.flow(value, None))
            }
        };
        let members: Vec<_> = match value {
            Value::Object(entries) if is_nested(value) => entries.iter().map(entry).collect(),
            Value::Array(items) if is_nested(value) => {
                items.iter().map(|item| format!("- {}", self.block(item, &inner))).collect()
            }
            _ => vec![self.flow(value, None)],
        };
        members.join(&format!("{newline}{indent}"))
    }
}
