//! `format` and `formatlist`, with the verbs that names are built with.

use super::super::value::{BYTES_PER_WEIGHT, Data, Value};
use super::super::{Failure, Result, Site, allow_bytes};
use super::encodings::json;
use super::strings::ascii;

pub fn format(_: Site, arguments: &[Value]) -> Result<Value> {
    Ok(fill(&arguments[0].text()?, &arguments[1..])?.into())
}

pub fn formatlist(site: Site, arguments: &[Value]) -> Result<Value> {
    let (pattern, arguments) = (arguments[0].text()?, &arguments[1..]);
    let mut lengths = arguments.iter().filter_map(|argument| Some(argument.items().ok()?.len()));
    let length = lengths.next().unwrap_or(1);
    if lengths.any(|other| other != length) {
        return Err(Failure::Invalid);
    }
    let mut lines = Vec::new();
    for index in 0..length {
        let row: Vec<_> =
            arguments.iter().map(|argument| argument.items().map_or(argument, |items| &items[index]).clone()).collect();
        let line = fill(&pattern, &row)?;
        site.spend(row.len() + (pattern.len() + line.len()) / BYTES_PER_WEIGHT)?;
        lines.push(line);
    }
    Ok(Value::strings(lines))
}

fn fill(pattern: &str, arguments: &[Value]) -> Result<String> {
    let (mut text, mut rest, mut arguments) = (String::new(), pattern, arguments.iter());
    while let Some((before, after)) = rest.split_once('%') {
        text.push_str(before);
        let end = after.find(|c: char| c.is_ascii_alphabetic() || c == '%').ok_or(Failure::Unsure)?;
        match (&after[..end], &after[end..=end]) {
            ("", "%") => text.push('%'),
            (options, _) if !options.trim_start_matches('-').bytes().all(|c| c.is_ascii_digit()) => {
                return Err(Failure::Unsure);
            }
            (options, verb) => text.push_str(&padded(options, verb, arguments.next().ok_or(Failure::Unsure)?)?),
        }
        allow_bytes(text.len())?;
        rest = &after[end + 1..];
    }
    if arguments.next().is_some() { Err(Failure::Invalid) } else { Ok(text + rest) }
}

fn padded(options: &str, verb: &str, value: &Value) -> Result<String> {
    let text = match (verb, &value.data) {
        ("s", _) | ("v", Data::String(_) | Data::Bool(_)) => value.text()?.to_string(),
        ("v", Data::Number(number)) if number.fract() == 0.0 && number.abs() < 1e6 => number.to_string(),
        ("v", Data::List(_) | Data::Map(_)) => json(value)?,
        ("q", _) => json(&(&value.text()?).into())?,
        ("d", _) => value.whole()?.to_string(),
        ("x", _) if value.whole()? >= 0 => format!("{:x}", value.whole()?),
        ("t", _) if options.is_empty() => value.truth()?.to_string(),
        _ => return Err(Failure::Unsure),
    };
    if options.is_empty() {
        return Ok(text);
    }
    let width = usize::from(options.trim_start_matches('-').parse::<u8>().map_err(|_| Failure::Unsure)?);
    let text = ascii(&text.into())?;
    match options.as_bytes() {
        [b'-', b'1'..=b'9', ..] => Ok(format!("{text:<width$}")),
        [b'1'..=b'9', ..] => Ok(format!("{text:>width$}")),
        [b'0', ..] if !text.starts_with('-') => Ok(format!("{text:0>width$}")),
        _ => Err(Failure::Unsure),
    }
}
