//! Attribute paths as lists of steps. Their grammar is in `wit/path.rs`.

#[path = "../../../../wit/path.rs"]
mod grammar;

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde_json::Value;

use super::tree;

/// No attribute is nested deeper than an input may be.
const MAX_STEPS: usize = 128;

#[derive(Clone, Debug, PartialEq)]
pub enum Step<'a> {
    Key(Cow<'a, str>),
    Index(usize),
}

impl<'a> From<grammar::Step<'a>> for Step<'a> {
    fn from(step: grammar::Step<'a>) -> Self {
        match step {
            grammar::Step::Field(name) => Self::Key(name.into()),
            grammar::Step::Key(key) => Self::Key(grammar::unescape(key)),
            grammar::Step::Index(index) => Self::Index(index),
        }
    }
}

impl Step<'_> {
    /// The step as a map key, in which `[0]` and `["0"]` are the same.
    pub fn as_key(&self) -> Cow<'_, str> {
        match self {
            Self::Key(key) => Cow::Borrowed(key),
            Self::Index(index) => index.to_string().into(),
        }
    }

    pub fn into_owned(self) -> Step<'static> {
        match self {
            Self::Key(key) => Step::Key(key.into_owned().into()),
            Self::Index(index) => Step::Index(index),
        }
    }

    pub fn from_json(value: &Value) -> Option<Step<'static>> {
        match value {
            Value::String(key) => Some(Step::Key(key.clone().into())),
            other => Some(Step::Index(other.as_u64()? as usize)),
        }
    }
}

/// The steps of a path. It stops at text that is no step.
pub fn parse(path: &str) -> Vec<Step<'_>> {
    grammar::steps(path).take(MAX_STEPS).map(Step::from).collect()
}

pub fn split_first(path: &str) -> Option<(Step<'_>, &str)> {
    let (step, rest) = grammar::split_first(path)?;
    Some((step.into(), rest))
}

pub fn format(steps: &[Step]) -> String {
    let mut path = String::new();
    for step in steps {
        match step {
            Step::Index(index) => path += &format!("[{index}]"),
            Step::Key(key) if !is_name(key) => path += &format!("[{}]", Value::from(key.as_ref())),
            Step::Key(key) if path.is_empty() => path += key,
            Step::Key(key) => path += &format!(".{key}"),
        }
    }
    path
}

fn is_name(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

pub fn get<'v>(value: &'v Value, path: &[Step]) -> Option<&'v Value> {
    path.iter().try_fold(value, |value, step| match step {
        Step::Index(index) if value.is_array() => value.get(index),
        _ => value.get(step.as_key().as_ref()),
    })
}

/// The strings at `path` in some JSON. It may lead through every item of a list, and into a document in a string.
pub fn strings_at(json: &str, path: &str) -> BTreeSet<String> {
    strings_in(&serde_json::from_str(json).unwrap_or_default(), &parse(path))
}

fn strings_in(value: &Value, path: &[Step]) -> BTreeSet<String> {
    let Some((step, rest)) = path.split_first() else {
        return value.as_str().map(String::from).into_iter().collect();
    };
    match value {
        Value::Array(items) if step.as_key() == "*" => items.iter().flat_map(|item| strings_in(item, rest)).collect(),
        Value::String(text) => {
            let documents = tree::values_in(text).unwrap_or_default();
            // A plain word parses as itself, so only an object is entered.
            documents.first().filter(|first| first.is_object()).map(|first| strings_in(first, path)).unwrap_or_default()
        }
        _ => strings_in(get(value, &path[..1]).unwrap_or(&Value::Null), rest),
    }
}

#[cfg(test)]
mod tests;
