//! YAML as OPA reads it: version 1.1 scalars, anchors and merge keys. Crates that build values for
//! us either read version 1.2, where `yes` is a string, or are several times the size.

use std::collections::BTreeMap;

use granit_parser::{Event, Parser, ScalarStyle};
use serde_json::{Map, Value};

/// Each document, or `None` for one that is not valid.
pub fn documents(text: &str) -> impl Iterator<Item = Option<Value>> {
    let options = granit_parser::options! { emit_comments: false, block_scalar_eof_without_line_feed: true };
    let mut events = Parser::new_from_str_with_options(text, options).map_while(|event| Some(event.ok()?.0));
    std::iter::from_fn(move || {
        match events.find(|event| matches!(event, Event::DocumentStart { .. } | Event::StreamEnd { .. })) {
            Some(Event::StreamEnd { .. }) => None,
            start => Some(start.and_then(|_| {
                let root = node(events.next()?, &mut events, &mut BTreeMap::new())?;
                events.next().map(|_end| root)
            })),
        }
    })
}

fn node<'a>(
    event: Event<'a>,
    events: &mut impl Iterator<Item = Event<'a>>,
    anchors: &mut BTreeMap<usize, Value>,
) -> Option<Value> {
    let mut children = || {
        let mut children = Vec::new();
        loop {
            match events.next()? {
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => return Some(children),
                event => children.push(node(event, events, anchors)?),
            }
        }
    };
    let (value, anchor) = match event {
        Event::Alias { anchor_id, .. } => return anchors.get(&anchor_id).cloned(),
        Event::Scalar { value, style, anchor_id, tag, .. } => {
            let is_string = !matches!(style, ScalarStyle::Plain { .. })
                || tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
            (literal(&value).filter(|_| !is_string).unwrap_or_else(|| value.into()), anchor_id)
        }
        Event::SequenceStart { anchor_id, .. } => (children()?.into(), anchor_id),
        Event::MappingStart { anchor_id, .. } => (mapping(children()?).into(), anchor_id),
        _ => return None,
    };
    if anchor != 0 {
        anchors.insert(anchor, value.clone());
    }
    Some(value)
}

fn mapping(keys_and_values: Vec<Value>) -> Map<String, Value> {
    let (mut map, mut parts) = (Map::new(), keys_and_values.into_iter());
    while let Some((key, value)) = parts.next().zip(parts.next()) {
        if key == "<<" {
            let sources = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
            for (key, value) in sources.iter().filter_map(Value::as_object).flatten() {
                map.entry(key).or_insert(value.clone());
            }
        } else {
            map.insert(key.as_str().map_or_else(|| key.to_string(), Into::into), value);
        }
    }
    map
}

/// What a plain scalar means, unless it is a string.
fn literal(text: &str) -> Option<Value> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "y" | "Y" => Some(true.into()),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "n" | "N" => Some(false.into()),
        _ if text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => {
            let digits = text.replace('_', "");
            let read = |(prefix, radix)| i64::from_str_radix(digits.strip_prefix(prefix)?, radix).ok();
            let whole = [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8), ("", 10)].into_iter().find_map(read);
            whole.map(Value::from).or_else(|| serde_json::Number::from_f64(digits.parse().ok()?).map(Value::from))
        }
        _ => None,
    }
}
