//! YAML as OPA reads it: version 1.1 scalars, anchors and merge keys. Crates that build values for
//! us either read version 1.2, where `yes` is a string, or are several times the size.

use std::collections::BTreeMap;

use granit_parser::{Event, Parser, ScalarStyle};
use serde_json::{Map, Value};

use super::values::{defined, text};
use super::{Answer, Builtin, Fault, yaml_marshal};

pub(super) const BUILTINS: &[Builtin] = &[
    ("parse_config", 2, |a| parse_config(text(&a[0])?, text(&a[1])?).and_then(to_rego)),
    ("yaml.is_valid", 1, |a| Ok(text(&a[0]).is_ok_and(|text| documents(text).next() != Some(None)).into())),
    ("yaml.marshal", 1, |a| Ok(yaml_marshal::marshal(&a[0])?.into())),
    ("yaml.unmarshal", 1, |a| first_document(text(&a[0])?).and_then(to_rego)),
];

fn to_rego(json: Value) -> Answer {
    defined(crate::input::deserialize(json).ok())
}

fn first_document(text: &str) -> Answer<Value> {
    if text.contains("!!binary") {
        return Err(Fault::Unsupported("cannot read `!!binary`".into()));
    }
    documents(text).next().map_or(Ok(Value::Null), defined)
}

/// conftest's way to write a test's input.
fn parse_config(format: &str, text: &str) -> Answer<Value> {
    let parsed = match format {
        "json" => serde_json::from_str(text).ok(),
        "yaml" => documents(text).collect::<Option<Vec<_>>>().map(|mut all| match all.len() {
            0 | 1 => all.pop().unwrap_or_default(),
            _ => all.into(),
        }),
        _ => None,
    };
    parsed.ok_or_else(|| Fault::Unsupported(format!("reads only valid `yaml` and `json`, and not this `{format}`")))
}

/// What a plain scalar means, unless it is a string.
type Literal<'a> = &'a dyn Fn(&str) -> Option<Value>;

/// OPA reads METADATA with another library, for which `yes` and `off` are strings.
pub fn metadata(text: &str) -> Option<Value> {
    let is_word = |text: &str| !text.eq_ignore_ascii_case("true") && !text.eq_ignore_ascii_case("false");
    let literal = move |text: &str| literal(text).filter(|value| !(value.is_boolean() && is_word(text)));
    read(text, &literal).next().flatten()
}

/// Each document, or `None` for one that is not valid.
fn documents(text: &str) -> impl Iterator<Item = Option<Value>> {
    read(text, &literal)
}

fn read<'a>(text: &'a str, literal: Literal<'a>) -> impl Iterator<Item = Option<Value>> {
    let options = granit_parser::options! { emit_comments: false, block_scalar_eof_without_line_feed: true };
    let mut events = Parser::new_from_str_with_options(text, options).map_while(|event| Some(event.ok()?.0));
    // Unlike this parser, Go's takes no tab before the first key.
    let mut opens_with_tab = text.trim_start_matches([' ', '\r', '\n']).starts_with('\t');
    std::iter::from_fn(move || {
        if std::mem::take(&mut opens_with_tab) {
            return Some(None);
        }
        match events.find(|event| matches!(event, Event::DocumentStart { .. } | Event::StreamEnd { .. })) {
            Some(Event::StreamEnd { .. }) => None,
            start => Some(start.and_then(|_| {
                let root = node(events.next()?, &mut events, &mut BTreeMap::new(), literal)?;
                events.next().map(|_end| root)
            })),
        }
    })
}

fn node<'a>(
    event: Event<'a>,
    events: &mut impl Iterator<Item = Event<'a>>,
    anchors: &mut BTreeMap<usize, Value>,
    literal: Literal,
) -> Option<Value> {
    let mut children = || {
        let mut children = Vec::new();
        loop {
            match events.next()? {
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => return Some(children),
                event => children.push(node(event, events, anchors, literal)?),
            }
        }
    };
    let (value, anchor) = match event {
        Event::Alias { anchor_id, .. } => return anchors.get(&anchor_id).cloned(),
        Event::Scalar { value, style, anchor_id, tag, .. } => {
            let is_string = match &tag {
                Some(tag) => !["bool", "float", "int", "null"].iter().any(|name| tag.is_yaml_core_schema_tag(name)),
                None => !matches!(style, ScalarStyle::Plain { .. }),
            };
            if !is_string && (is_not_finite(&value) || tag.is_some() && literal(&value).is_none()) {
                return None;
            }
            (literal(&value).filter(|_| !is_string).unwrap_or_else(|| value.into()), anchor_id)
        }
        Event::SequenceStart { anchor_id, .. } => (children()?.into(), anchor_id),
        Event::MappingStart { anchor_id, .. } => (mapping(children()?)?.into(), anchor_id),
        _ => return None,
    };
    if anchor != 0 {
        anchors.insert(anchor, value.clone());
    }
    Some(value)
}

/// As in Go, a later key wins, even one that a merge brings.
fn mapping(keys_and_values: Vec<Value>) -> Option<Map<String, Value>> {
    let (mut map, mut parts) = (Map::new(), keys_and_values.into_iter());
    while let Some((key, value)) = parts.next().zip(parts.next()) {
        match key {
            Value::String(key) if key == "<<" => {
                for source in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice).iter().rev() {
                    map.extend(source.as_object()?.clone());
                }
            }
            Value::String(key) => _ = map.insert(key, value),
            Value::Bool(_) | Value::Number(_) => _ = map.insert(key.to_string(), value),
            _ => return None,
        }
    }
    Some(map)
}

/// JSON has no such number, so OPA cannot read a document that holds one.
pub(super) fn is_not_finite(text: &str) -> bool {
    [".inf", ".Inf", ".INF"].contains(&text.strip_prefix(['+', '-']).unwrap_or(text))
        || [".nan", ".NaN", ".NAN"].contains(&text)
}

pub(super) fn literal(text: &str) -> Option<Value> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "y" | "Y" => Some(true.into()),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "n" | "N" => Some(false.into()),
        _ if text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => number(&text.replace('_', "")),
        _ => None,
    }
}

fn number(text: &str) -> Option<Value> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text).to_ascii_lowercase();
    let read = |(prefix, radix)| {
        let digits = digits.strip_prefix(prefix).filter(|digits| !digits.starts_with('+'))?;
        u64::from_str_radix(digits, radix).ok()
    };
    match [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8), ("", 10)].into_iter().find_map(read) {
        Some(size) if !text.starts_with('-') => Some(size.into()),
        Some(size) if let Some(negative) = 0_i64.checked_sub_unsigned(size) => Some(negative.into()),
        _ => match text.parse::<f64>().ok()? {
            whole if whole.fract() == 0.0 && whole.abs() < 1e15 => Some((whole as i64).into()),
            other => serde_json::Number::from_f64(other).map(Value::from),
        },
    }
}
