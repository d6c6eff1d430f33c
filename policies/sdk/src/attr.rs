//! Reading attributes without mistaking an unknown or masked value for a missing one.

use serde_json::Value;

use crate::path::{self, Step};
use crate::{Answer, Number};

const MASKED: &str = "(sensitive)";
const MASKED_CHANGED: &str = "(sensitive, changed)";
/// What Terraform source leaves unknown in the earlier version, and in the new one if that is unchanged.
const UNKNOWN: &str = "(unknown)";
/// Stands for a value that is known only after the apply, in JSON that has no mirror to say so.
const UNKNOWN_CHANGED: &str = "(unknown, may change)";

/// A place in a resource's attributes. It need not exist.
///
/// A single block reads the same as an object or as a list of one: `block[0].field` finds both.
#[derive(Clone, Copy, Debug)]
pub struct Attr<'a> {
    value: &'a Value,
    unknown: &'a Value,
    /// The unknown or masked value is a block around this place.
    within_hidden: bool,
    camel_case: bool,
}

impl<'a> Attr<'a> {
    /// A place with no value.
    pub const ABSENT: Attr<'static> = Attr::new(&Value::Null, &Value::Null);

    /// `unknown` mirrors `value`, with `true` at the places that are not known.
    pub const fn new(value: &'a Value, unknown: &'a Value) -> Self {
        Self { value, unknown, within_hidden: false, camel_case: false }
    }

    /// A value to write into a document for "set, but not known".
    pub fn placeholder() -> Value {
        MASKED.into()
    }

    /// A value to write into a document for "not known, and it may have changed".
    pub fn changed_unknown() -> Value {
        UNKNOWN_CHANGED.into()
    }

    /// A copy of the JSON here that reads the same on its own, unknown values included.
    pub fn to_json(self) -> Value {
        if *self.unknown == true {
            return Self::changed_unknown();
        }
        if !self.has_unknown_part() || self.is_unknown() {
            return self.value.clone();
        }
        if self.value.is_array() {
            return self.items().map(Self::to_json).collect();
        }
        let keys = self.entries().map(|(key, _)| key).chain(self.unknown_keys());
        keys.map(|key| (key, self.entry(key).to_json())).collect()
    }

    /// Reads Terraform's `node_count` as `nodeCount`, as the controllers built on it spell it.
    pub fn camel_case(self) -> Self {
        Self { camel_case: true, ..self }
    }

    /// The place at `path` below this one.
    pub fn get(self, path: &str) -> Self {
        path::steps(path).fold(self, Self::step)
    }

    /// Like [`get`](Self::get), but an empty path, which a layout uses for "none", is absent.
    pub fn optional(self, path: &str) -> Self {
        if path.is_empty() { Self::ABSENT } else { self.get(path) }
    }

    fn step(self, step: Step) -> Self {
        match step {
            Step::Index(0) => self.descend(|value| if value.is_object() { value } else { &value[0] }),
            Step::Index(index) => self.descend(|value| &value[index]),
            Step::Field(field) => {
                self.descend(|value| self.field(value.get(0).unwrap_or(value), field).unwrap_or(&Value::Null))
            }
            Step::Key(key) => self.entry(&path::unescape(key)),
        }
    }

    pub(crate) fn entry(self, key: &str) -> Self {
        self.descend(|value| &value[key])
    }

    /// Goes down in the value and in its mirror alike. All that is below an unknown value is unknown.
    fn descend(self, child: impl Fn(&'a Value) -> &'a Value) -> Self {
        if self.is_unknown() {
            return Self { within_hidden: true, ..self };
        }
        Self { value: child(self.value), unknown: child(self.unknown), ..self }
    }

    fn field(self, block: &'a Value, field: &str) -> Option<&'a Value> {
        let fields = block.as_object()?;
        if !self.camel_case {
            return fields.get(field);
        }
        // Keys are compared byte by byte, because building the camel-case name for each lookup is slow.
        let mut entries = fields.iter().filter(|(key, _)| key.as_bytes().first() == field.as_bytes().first());
        entries.find(|(key, _)| key.bytes().eq(in_camel_case(field))).map(|(_, value)| value)
    }

    /// `path` as this document writes it: in its case, and with `[0]` only on real lists.
    pub fn written_path(self, path: &str) -> String {
        let (mut written, mut place) = (String::new(), self);
        for step in path::steps(path) {
            match step {
                Step::Index(0) if self.camel_case && !place.value.is_array() => {}
                Step::Index(index) => written += &format!("[{index}]"),
                Step::Key(key) => written += &format!("[\"{key}\"]"),
                Step::Field(field) if self.camel_case => {
                    written = path::join(&written, &String::from_utf8_lossy(&in_camel_case(field).collect::<Vec<_>>()));
                }
                Step::Field(field) => written = path::join(&written, field),
            }
            place = place.step(step);
        }
        written
    }

    /// Whether the value is masked, or known only after the apply.
    pub fn is_unknown(self) -> bool {
        *self.unknown == true
            || matches!(self.value.as_str(), Some(MASKED | MASKED_CHANGED | UNKNOWN | UNKNOWN_CHANGED))
    }

    /// Whether the value, or any part of it, is known only after the apply.
    pub(crate) fn has_unknown_part(self) -> bool {
        holds_true(self.unknown)
    }

    /// The keys that a map leaves out because their values are known only after the apply.
    pub(crate) fn unknown_keys(self) -> impl Iterator<Item = &'a str> {
        let keys = self.unknown.as_object().into_iter().flat_map(|map| map.keys());
        keys.map(String::as_str).filter(move |key| self.value.get(key).is_none())
    }

    /// The step to a map's `key`, spelled so that no change of case touches it.
    pub(crate) fn step_to(self, key: &str) -> String {
        if self.camel_case && key.contains('_') { format!("[{}]", Value::from(key)) } else { path::key(key) }
    }

    /// Another value, read in the same case.
    pub(crate) fn with_value(self, value: &'a Value) -> Self {
        Self { camel_case: self.camel_case, ..Self::new(value, &Value::Null) }
    }

    /// Whether the value is sensitive.
    pub fn is_masked(self) -> bool {
        matches!(self.value.as_str(), Some(MASKED | MASKED_CHANGED))
    }

    /// Whether the value is text that another tool fills in, such as `${COUNT}` or `{{ .count }}`.
    pub fn is_template(self) -> bool {
        self.text().is_some_and(|text| text.contains("{{") || text.contains("${"))
    }

    /// Whether there is a value here, known or not. An empty list is no value.
    pub fn is_set(self) -> Answer {
        if self.within_hidden {
            return Answer::Unknown;
        }
        let empty = self.value.is_null() || self.value.as_array().is_some_and(Vec::is_empty);
        (self.is_unknown() || !empty).into()
    }

    /// A whole number, also when written as a string. Other values are unknown.
    pub fn number(self) -> Number {
        if self.is_unknown() {
            return Number::Unknown;
        }
        let number = match self.value {
            Value::Null => return Number::Unset,
            Value::String(text) if text.is_empty() => return Number::Unset,
            Value::String(text) => text.parse().ok(),
            other => other.as_f64().filter(|n| f64::from(*n as u32) == *n).map(|n| n as u32),
        };
        number.map_or(Number::Unknown, Number::Known)
    }

    /// A known string that is not empty.
    pub fn text(self) -> Option<&'a str> {
        let text = self.value.as_str()?;
        if text.is_empty() || self.is_unknown() {
            return None;
        }
        Some(text)
    }

    /// Whether the value is `true`, also when written as a string.
    pub fn flag(self) -> Answer {
        if self.is_unknown() { Answer::Unknown } else { (*self.value == true || *self.value == "true").into() }
    }

    /// The items of a known list.
    pub fn items(self) -> impl ExactSizeIterator<Item = Self> {
        let length = if self.is_unknown() { 0 } else { self.value.as_array().map_or(0, Vec::len) };
        (0..length).map(move |index| self.step(Step::Index(index)))
    }

    /// The entries of a known map.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let keys = self.value.as_object().into_iter().flat_map(|map| map.keys());
        keys.map(move |key| (key.as_str(), self.entry(key)))
    }

    /// The JSON here, with placeholders for masked values and nothing for unknown ones.
    pub fn json(self) -> &'a Value {
        self.value
    }

    /// Whether this planned value differs from `before`. Null and a zero value count as equal,
    /// since providers store one for the other.
    pub fn differs_from(self, before: Attr) -> Answer {
        if *self.unknown == true || self.value == UNKNOWN_CHANGED {
            return Answer::Unknown;
        }
        // A masked value that changes arrives as `MASKED_CHANGED`.
        if self.value == MASKED {
            return Answer::No;
        }
        if self.value == UNKNOWN || before.value == UNKNOWN {
            return if self.value == before.value { Answer::No } else { Answer::Unknown };
        }
        if self.is_unknown() && self.within_hidden {
            return Answer::Unknown;
        }
        let mut differs = Answer::No;
        match self.value {
            Value::Array(items) if items.len() == before.items().len() => {
                for (new, old) in self.items().zip(before.items()) {
                    differs = differs.or(new.differs_from(old));
                }
            }
            Value::Object(_) => {
                for (key, _) in self.entries().chain(before.entries()) {
                    differs = differs.or(self.entry(key).differs_from(before.entry(key)));
                }
            }
            new => differs = (new != before.value && !(is_zero(new) && is_zero(before.value))).into(),
        }
        differs
    }
}

/// Takes the unknown values that have not changed out of `mirror`, so that they compare as equal.
pub(crate) fn unmark_unchanged(value: &Value, mirror: &mut Value) {
    if value == UNKNOWN {
        *mirror = Value::Null;
    }
    match mirror {
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                unmark_unchanged(&value[index], item);
            }
        }
        Value::Object(entries) => {
            for (key, entry) in entries {
                unmark_unchanged(&value[key], entry);
            }
        }
        _ => {}
    }
}

fn holds_true(mirror: &Value) -> bool {
    match mirror {
        Value::Array(items) => items.iter().any(holds_true),
        Value::Object(entries) => entries.values().any(holds_true),
        other => *other == true,
    }
}

fn in_camel_case(field: &str) -> impl Iterator<Item = u8> {
    let mut bytes = field.bytes();
    std::iter::from_fn(move || match bytes.next()? {
        b'_' => Some(bytes.next()?.to_ascii_uppercase()),
        byte => Some(byte),
    })
}

pub(crate) fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(entries) => entries.is_empty(),
    }
}
