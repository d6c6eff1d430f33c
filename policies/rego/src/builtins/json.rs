//! JSON as Go reads and writes it, at any depth.

use std::borrow::Cow;
use std::collections::BTreeMap;

use regorus::Value;
use regorus::value::Object;
use serde::de::IgnoredAny;

use super::operators::sorted;
use super::values::{entries, text};
use super::{Answer, Builtin, Fault, spelling};
use crate::input;

pub const BUILTINS: &[Builtin] = &[
    ("json.is_valid", 1, |a| Ok(text(&a[0]).is_ok_and(is_valid).into())),
    ("json.marshal", 1, |a| Ok(marshal(&a[0]).into())),
    ("json.marshal_with_options", 2, marshal_with_options),
    ("json.unmarshal", 1, |a| unmarshal(text(&a[0])?)),
];

fn is_valid(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

fn unmarshal(text: &str) -> Answer {
    if !is_valid(text) {
        return Err(Fault::Undefined);
    }
    // regorus keeps large integers whole, but stops at 32 levels.
    let value = Value::from_json_str(text).or_else(|_| input::read(text, &|_| true));
    value.map_err(|why| Fault::Unsupported(format!("cannot read this text: {why}")))
}

fn marshal(value: &Value) -> String {
    let mut writer = Writer { out: String::new(), layout: None };
    writer.value(value, 0);
    writer.out
}

fn marshal_with_options(arguments: &[Value]) -> Answer {
    let (mut layout, mut is_pretty) = (Layout { prefix: "", indent: "\t" }, None);
    let options = entries(&arguments[1])?;
    for (name, value) in options.iter() {
        match (text(name)?, value) {
            ("prefix", _) => layout.prefix = text(value)?,
            ("indent", _) => layout.indent = text(value)?,
            ("pretty", Value::Bool(pretty)) => is_pretty = Some(*pretty),
            _ => return Err(Fault::Undefined),
        }
    }
    if !is_pretty.unwrap_or(!options.is_empty()) {
        return Ok(marshal(&arguments[0]).into());
    }
    let mut writer = Writer { out: layout.prefix.into(), layout: Some(layout) };
    writer.value(&arguments[0], 0);
    Ok(writer.out.into())
}

/// In JSON, a key that is not a string becomes its own JSON text.
pub fn by_text_key(entries: &Object) -> BTreeMap<Cow<'_, str>, &Value> {
    let as_text = |key| text(key).map_or_else(|_| marshal(key).into(), Cow::from);
    entries.iter_sorted().map(|(key, value)| (as_text(key), value)).collect()
}

#[derive(Clone, Copy)]
struct Layout<'a> {
    prefix: &'a str,
    indent: &'a str,
}

struct Writer<'a> {
    out: String,
    layout: Option<Layout<'a>>,
}

impl Writer<'_> {
    fn value(&mut self, value: &Value, depth: usize) {
        match value {
            Value::String(text) => self.string(text),
            Value::Array(items) => self.list(['[', ']'], items.iter().map(|item| (None, item)).collect(), depth),
            Value::Set(items) => {
                self.list(['[', ']'], sorted(items.iter()).into_iter().map(|item| (None, item)).collect(), depth);
            }
            Value::Object(entries) => {
                let entries = by_text_key(entries).into_iter().map(|(key, value)| (Some(key), value));
                self.list(['{', '}'], entries.collect(), depth);
            }
            scalar => spelling::write_rego(scalar, &mut self.out),
        }
    }

    fn list(&mut self, ends: [char; 2], items: Vec<(Option<Cow<str>>, &Value)>, depth: usize) {
        self.out.push(ends[0]);
        for (index, (key, value)) in items.iter().enumerate() {
            if index > 0 {
                self.out.push(',');
            }
            self.new_line(depth + 1);
            if let Some(key) = key {
                self.string(key);
                self.out += if self.layout.is_some() { ": " } else { ":" };
            }
            self.value(value, depth + 1);
        }
        if !items.is_empty() {
            self.new_line(depth);
        }
        self.out.push(ends[1]);
    }

    fn new_line(&mut self, depth: usize) {
        if let Some(Layout { prefix, indent }) = self.layout {
            self.out.extend(["\n", prefix, &indent.repeat(depth)]);
        }
    }

    /// Go also escapes what is special in HTML and JavaScript.
    fn string(&mut self, text: &str) {
        for character in serde_json::to_string(text).unwrap_or_default().chars() {
            match character {
                '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => self.out += &format!("\\u{:04x}", u32::from(character)),
                _ => self.out.push(character),
            }
        }
    }
}
