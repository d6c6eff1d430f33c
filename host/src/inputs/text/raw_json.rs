//! Walks JSON text one level at a time, without building a tree of it.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{MapAccess, Visitor};
use serde_json::Value;
use serde_json::error::Category;
use serde_json::value::RawValue;

use super::Span;
use crate::model::attribute::Step;

struct Entries<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

/// An object's keys, still quoted, and values. Anything else has none.
pub fn entries(json: &str) -> impl Iterator<Item = (&str, &str)> {
    let entries = json.starts_with('{').then(|| serde_json::from_str::<Entries>(json).ok()).flatten();
    entries.into_iter().flat_map(|entries| entries.0).map(|(key, value)| (key.get(), value.get()))
}

/// A list's items. Anything else has none.
pub fn items(json: &str) -> impl Iterator<Item = &str> {
    let items = json.starts_with('[').then(|| serde_json::from_str::<Vec<&RawValue>>(json).ok()).flatten();
    items.into_iter().flatten().map(RawValue::get)
}

/// The values of a stream of them, as `jq` writes.
pub fn values(json: &str) -> impl Iterator<Item = Result<&str, JsonError>> {
    let values = serde_json::Deserializer::from_str(json).into_iter::<&RawValue>();
    values.map(|value| value.map(RawValue::get).map_err(JsonError))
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
pub struct JsonError(serde_json::Error);

impl From<serde_json::Error> for JsonError {
    fn from(error: serde_json::Error) -> Self {
        Self(error)
    }
}

impl std::error::Error for JsonError {}

impl fmt::Display for JsonError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let place = format!("line {} column {}", self.0.line(), self.0.column());
        match self.0.classify() {
            Category::Eof => write!(f, "the JSON is cut off at {place}"),
            Category::Data => write!(f, "a value is missing, repeated or of the wrong type at {place}"),
            Category::Syntax | Category::Io => write!(f, "not valid JSON: {}", self.0),
        }
    }
}

pub fn parse(json: &str) -> Result<Value, JsonError> {
    Ok(serde_json::from_str(json)?)
}
