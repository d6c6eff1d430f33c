//! Values as OPA writes them in Rego's syntax.

use std::borrow::Cow;

use regorus::Value;

use super::arithmetic::long_fraction;
use super::operators::{compare, sorted};

pub fn number(value: &Value) -> String {
    let Value::Number(number) = value else { return String::new() };
    match number.as_f64() {
        _ if let Some(digits) = long_fraction(value) => digits,
        Some(small) if small != 0.0 && small.abs() < 1e-6 => format!("{small:e}"),
        _ => number.format_decimal(),
    }
}

/// A string as it is, and any other value in Rego's syntax.
pub fn plain(value: &Value) -> Cow<'_, str> {
    if let Value::String(text) = value {
        return Cow::Borrowed(text);
    }
    let mut text = String::new();
    write_rego(value, &mut text);
    text.into()
}

pub fn write_rego(value: &Value, out: &mut String) {
    match value {
        Value::Null | Value::Undefined => *out += "null",
        Value::Bool(truth) => *out += if *truth { "true" } else { "false" },
        Value::Number(_) => *out += &number(value),
        Value::String(text) => write_quoted(text, out),
        Value::Set(items) if items.is_empty() => *out += "set()",
        Value::Set(items) => write_list(['{', '}'], sorted(items.iter()), write_rego, out),
        Value::Array(items) => write_list(['[', ']'], items.iter(), write_rego, out),
        Value::Object(entries) => {
            let mut entries: Vec<_> = entries.iter().collect();
            entries.sort_by(|a, b| compare(a.0, b.0));
            let write_entry = |(key, value), out: &mut String| {
                write_rego(key, out);
                *out += ": ";
                write_rego(value, out);
            };
            write_list(['{', '}'], entries, write_entry, out);
        }
    }
}

fn write_list<T>(
    ends: [char; 2],
    items: impl IntoIterator<Item = T>,
    write: impl Fn(T, &mut String),
    out: &mut String,
) {
    out.push(ends[0]);
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            *out += ", ";
        }
        write(item, out);
    }
    out.push(ends[1]);
}

/// Go's `strconv.Quote`.
pub fn write_quoted(text: &str, out: &mut String) {
    out.push('"');
    for character in text.chars() {
        let code = u32::from(character);
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            _ if is_printable(character) => out.push(character),
            '\x07'..='\r' => out.extend(['\\', ['a', 'b', 't', 'n', 'v', 'f', 'r'][code as usize - 7]]),
            '\0'..='\x7f' => *out += &format!("\\x{code:02x}"),
            '\u{80}'..='\u{ffff}' => *out += &format!("\\u{code:04x}"),
            _ => *out += &format!("\\U{code:08x}"),
        }
    }
    out.push('"');
}

pub fn is_printable(character: char) -> bool {
    if character.is_ascii() {
        return !character.is_ascii_control();
    }
    // Rust escapes the same characters, and a combining one too at the start of a string.
    format!("a{character}").escape_debug().count() == 2
}
