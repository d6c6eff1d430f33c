//! Walks JSON text one level at a time, without building a tree of it.

mod cursor;
mod scan;

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::error::Category;
use serde_json::value::RawValue;

pub use cursor::{Cursor, Json};
use scan::Scanner;

use super::{Span, line_start};
use crate::inputs::text::attribute::Step;

/// Whether `json` is one valid value of the common kind, which any policy can parse.
pub fn is_plain(json: &str) -> bool {
    let mut scanner = Scanner::new(json);
    scanner.pass_value().is_some() && scanner.peek().is_none()
}

/// Reads of `json` what `T` asks for. The rest is only checked to be valid.
pub fn skim<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, JsonError> {
    let mut cursor = Cursor::new(json);
    if let Some(value) = cursor.read()
        && cursor.is_at_end()
    {
        return Ok(value);
    }
    // It has the better words for broken syntax.
    serde_json::from_str::<IgnoredAny>(json)?;
    let before = &json[..cursor.offset()];
    Err(JsonError::Shape {
        line: 1 + before.matches('\n').count(),
        column: before.len() - line_start(json, before.len()),
    })
}

/// An object's keys, still quoted, and values. Anything else has none.
pub fn entries(json: &str) -> impl Iterator<Item = (&str, &str)> {
    let read = || {
        let (mut cursor, mut entries) = (Cursor::new(json), Vec::new());
        cursor.pass(b'{')?;
        while cursor.next_entry(b'}', entries.is_empty())? {
            let key = cursor.value().filter(|key| key.starts_with('"'))?;
            cursor.pass(b':')?;
            entries.push((key, cursor.value()?));
        }
        cursor.is_at_end().then_some(entries)
    };
    json.starts_with('{').then(read).flatten().into_iter().flatten()
}

/// A list's items. Anything else has none.
pub fn items(json: &str) -> impl Iterator<Item = &str> {
    let items = json.starts_with('[').then(|| skim::<Vec<Json>>(json).ok()).flatten();
    items.into_iter().flatten().map(|item| item.0)
}

/// The values of a stream of them, as `jq` writes.
pub fn values(json: &str) -> impl Iterator<Item = Result<&str, JsonError>> {
    let (only, stream) = if is_plain(json) { (Some(json.trim()), "") } else { (None, json) };
    let others = serde_json::Deserializer::from_str(stream).into_iter::<&RawValue>();
    only.map(Ok).into_iter().chain(others.map(|value| Ok(value?.get())))
}

/// The text of a JSON string.
pub fn string(json: &str) -> Option<Cow<'_, str>> {
    let inside = json.strip_prefix('"')?.strip_suffix('"')?;
    if inside.contains('\\') { serde_json::from_str::<String>(json).ok().map(Cow::Owned) } else { Some(inside.into()) }
}

pub fn field<'a>(json: &'a str, name: &str) -> Option<&'a str> {
    entries(json).filter(|(key, _)| string(key).is_some_and(|key| key == name)).last().map(|(_, value)| value)
}

pub fn get<'a>(json: &'a str, path: &[Step]) -> Option<&'a str> {
    path.iter().try_fold(json, |json, step| match step {
        Step::Index(index) if json.starts_with('[') => items(json).nth(*index),
        _ => field(json, &step.as_key()),
    })
}

/// The span of each string in `json` that is not a key, quotes included.
pub fn string_values(json: &str) -> impl Iterator<Item = Span> {
    let (bytes, mut at) = (json.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let start = at + bytes[at..].iter().position(|byte| *byte == b'"')?;
            at = string_end(bytes, start)?;
            if !bytes[at..].trim_ascii_start().starts_with(b":") {
                return Some(start..at);
            }
        }
    })
}

/// A piece of JSON as it is written. Keys and strings have their quotes.
pub enum Token<'a> {
    Open(&'a str),
    Close(&'a str),
    Separator(&'a str),
    Key(&'a str),
    String(&'a str),
    /// Null, a boolean or a number.
    Literal(&'a str),
}

/// The tokens of valid JSON.
pub fn tokens(json: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = json.trim_ascii_start();
    std::iter::from_fn(move || {
        let bytes = rest.as_bytes();
        let first = *bytes.first()?;
        let length = match first {
            b'"' => string_end(bytes, 0)?,
            b'{' | b'[' | b'}' | b']' | b',' | b':' => 1,
            _ => bytes.iter().take_while(|byte| !matches!(byte, b',' | b'}' | b']' | ..=b' ')).count(),
        };
        let text = &rest[..length];
        rest = rest[length..].trim_ascii_start();
        Some(match first {
            b'{' | b'[' => Token::Open(text),
            b'}' | b']' => Token::Close(text),
            b',' | b':' => Token::Separator(text),
            b'"' if rest.starts_with(':') => Token::Key(text),
            b'"' => Token::String(text),
            _ => Token::Literal(text),
        })
    })
}

/// Where the string whose opening quote is at `start` ends.
fn string_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)? + 1;
        if bytes[at - 1] == b'"' {
            return Some(at);
        }
        at += 1;
    }
}

/// Valid JSON without its white space. It is nothing if an object repeats a key, since parsers differ on those.
pub fn compact(json: &str) -> Option<String> {
    let mut compact = String::new();
    // The keys of all the open objects, and where each object's own start among them.
    let (mut keys, mut starts) = (Vec::new(), Vec::new());
    for token in tokens(json) {
        compact += match token {
            Token::Open(text) => {
                starts.push(keys.len());
                text
            }
            Token::Key(text) => {
                keys.push(string(text)?);
                text
            }
            Token::Close(text) => {
                let start = starts.pop()?;
                keys[start..].sort_unstable();
                if keys[start..].windows(2).any(|pair| pair[0] == pair[1]) {
                    return None;
                }
                keys.truncate(start);
                text
            }
            Token::Separator(text) | Token::String(text) | Token::Literal(text) => text,
        };
    }
    Some(compact)
}

/// A syntax or shape error, in words that quote nothing from the input.
#[derive(Debug)]
pub enum JsonError {
    Syntax(serde_json::Error),
    Shape { line: usize, column: usize },
}

impl From<serde_json::Error> for JsonError {
    fn from(error: serde_json::Error) -> Self {
        match error.classify() {
            Category::Data => Self::Shape { line: error.line(), column: error.column() },
            Category::Eof | Category::Syntax | Category::Io => Self::Syntax(error),
        }
    }
}

impl std::error::Error for JsonError {}

impl fmt::Display for JsonError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Syntax(error) if error.is_eof() => {
                write!(f, "the JSON is cut off at line {} column {}", error.line(), error.column())
            }
            Self::Syntax(error) => write!(f, "not valid JSON: {error}"),
            Self::Shape { line, column } => {
                write!(f, "a value is missing, repeated or of the wrong type at line {line} column {column}")
            }
        }
    }
}

pub fn parse(json: &str) -> Result<Value, JsonError> {
    Ok(serde_json::from_str(json)?)
}

#[cfg(test)]
mod tests;
