//! Attribute paths, such as `node_pool[0].name` and `labels["example.test/team"]`.

use std::borrow::Cow;

use serde_json::Value;

/// No attribute is nested deeper than an input may be.
const MAX_STEPS: usize = 128;

#[derive(Clone, Debug, PartialEq)]
pub enum Step<'a> {
    Key(Cow<'a, str>),
    Index(usize),
}

impl Step<'_> {
    /// The step as a map key. Terraform converts between `[0]` and `["0"]`.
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
        let index = value.as_u64().map(|index| Step::Index(index as usize));
        index.or_else(|| Some(Step::Key(value.as_str()?.to_owned().into())))
    }
}

/// The steps of a path or of a Terraform address. It stops at text that is no step.
pub fn parse(mut path: &str) -> Vec<Step<'_>> {
    let next = || {
        let step;
        (step, path) = split_first(path.strip_prefix('.').unwrap_or(path))?;
        Some(step)
    };
    std::iter::from_fn(next).take(MAX_STEPS).collect()
}

pub fn split_first(path: &str) -> Option<(Step<'_>, &str)> {
    let Some(inside) = path.strip_prefix('[') else {
        let (key, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
        return (!key.is_empty()).then(|| (Step::Key(key.into()), rest));
    };
    let mut values = serde_json::Deserializer::from_str(inside).into_iter();
    let step = Step::from_json(&values.next()?.ok()?)?;
    Some((step, inside[values.byte_offset()..].strip_prefix(']')?))
}

pub fn format(steps: &[Step]) -> String {
    let mut path = String::new();
    for step in steps {
        match step {
            Step::Index(index) => path += &format!("[{index}]"),
            Step::Key(key) if hcl_edit::Ident::try_new(key.as_ref()).is_ok() => {
                path += &format!("{}{key}", if path.is_empty() { "" } else { "." });
            }
            Step::Key(key) => path += &format!("[{}]", Value::from(key.as_ref())),
        }
    }
    path
}

pub fn get<'v>(value: &'v Value, path: &[Step]) -> Option<&'v Value> {
    path.iter().try_fold(value, |value, step| match step {
        Step::Index(index) if value.is_array() => value.get(index),
        _ => value.get(step.as_key().as_ref()),
    })
}
