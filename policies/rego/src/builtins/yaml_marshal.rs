//! `yaml.marshal`, byte for byte as Go writes it. A string that Go would fold or escape is refused.

use regorus::Value;

use super::operators::sorted;
use super::spelling::{self, is_printable};
use super::values::items;
use super::{Answer, Fault, json, yaml};

/// Go folds a line at a space past this column.
const WIDTH: usize = 80;

pub fn marshal(value: &Value) -> Answer<String> {
    let mut out = String::new();
    write(value, 0, &mut out)?;
    Ok(out)
}

/// Goes on where `out` ends, and ends the last line. Later lines start at `indent`.
fn write(value: &Value, indent: usize, out: &mut String) -> Answer<()> {
    let margin = |index| " ".repeat(if index == 0 { 0 } else { indent });
    match value {
        Value::Object(entries) if !entries.is_empty() => {
            let mut entries: Vec<_> = json::by_text_key(entries).into_iter().collect();
            entries.sort_by_cached_key(|(key, _)| natural_order(key));
            for (index, (key, value)) in entries.iter().enumerate() {
                if key.len() > WIDTH {
                    return Err(unsupported());
                }
                out.extend([&margin(index), &one_line(key)?, ":"]);
                let inner = match value {
                    Value::Object(entries) if !entries.is_empty() => indent + 2,
                    _ if items(value).is_ok_and(|items| !items.is_empty()) => indent,
                    _ => {
                        out.push(' ');
                        write(value, indent + 2, out)?;
                        continue;
                    }
                };
                out.extend(["\n", &" ".repeat(inner)]);
                write(value, inner, out)?;
            }
        }
        _ if let Ok(all) = items(value)
            && !all.is_empty() =>
        {
            let all = if matches!(value, Value::Set(_)) { sorted(all) } else { all };
            for (index, item) in all.into_iter().enumerate() {
                out.extend([&margin(index), "- "]);
                write(item, indent + 2, out)?;
            }
        }
        Value::String(text) if text.contains('\n') => *out += &block(text, indent.max(2))?,
        Value::String(text) => {
            let (column, line) = (out.rsplit('\n').next().unwrap_or_default().chars().count(), one_line(text)?);
            if line.chars().skip((WIDTH + 1).saturating_sub(column)).any(|character| character == ' ') {
                return Err(unsupported());
            }
            out.extend([&line, "\n"]);
        }
        Value::Object(_) => *out += "{}\n",
        Value::Array(_) | Value::Set(_) => *out += "[]\n",
        Value::Number(number)
            if number.as_i64().is_none() && !value.as_f64().is_ok_and(|x| (1e-4..1e6).contains(&x.abs())) =>
        {
            return Err(unsupported());
        }
        Value::Number(number) if !number.is_integer() => {
            *out += &format!("{}\n", spelling::number(value).parse::<f64>().unwrap_or_default());
        }
        scalar => {
            spelling::write_rego(scalar, out);
            out.push('\n');
        }
    }
    Ok(())
}

fn unsupported() -> Fault {
    Fault::Unsupported("cannot write this value as OPA does; use `json.marshal`".into())
}

/// Signs come before numbers, which sort by size, and those before letters.
fn natural_order(key: &str) -> Vec<(bool, u64, usize, char)> {
    let characters: Vec<_> = key.chars().collect();
    let runs = characters.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    let rank = |run: &[char]| match String::from_iter(run).parse() {
        Ok(number) => (false, number, run.len(), run[0]),
        Err(_) => (run[0].is_alphabetic(), 0, 0, run[0]),
    };
    runs.map(rank).collect()
}

fn is_ordinary(character: char) -> bool {
    is_printable(character) && character <= '\u{ffff}'
}

fn one_line(text: &str) -> Answer<String> {
    // Go quotes some of what looks like a date or a time, such as `2024-01-02` and `12:30`.
    let digits = text.trim_start_matches(['+', '-']);
    let after_digits = digits.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_');
    let may_be_time =
        after_digits.starts_with(':') || after_digits.starts_with('-') && digits.len() == after_digits.len() + 4;
    if !text.chars().all(is_ordinary) || may_be_time && after_digits != digits || text == "<<" {
        return Err(unsupported());
    }
    if yaml::literal(text).is_some() || yaml::is_not_finite(text) {
        return Ok(format!("\"{text}\""));
    }
    let spaced = format!("{text} ");
    let is_special = text.starts_with(|c| " #,[]{}&*!|>'\"%@`".contains(c))
        || ["- ", "? ", "---", "..."].iter().any(|start| spaced.starts_with(start))
        || [": ", " #"].iter().any(|part| spaced.contains(part))
        || text.ends_with(' ');
    Ok(if is_special { format!("'{}'", text.replace('\'', "''")) } else { text.into() })
}

fn block(text: &str, indent: usize) -> Answer<String> {
    let is_tidy = |line: &str| line.chars().all(is_ordinary) && !line.ends_with(' ');
    if text.starts_with([' ', '\n']) || text.ends_with("\n\n") || !text.split('\n').all(is_tidy) {
        return Err(unsupported());
    }
    let mut block = String::from(if text.ends_with('\n') { "|\n" } else { "|-\n" });
    for line in text.lines() {
        block.extend([&" ".repeat(if line.is_empty() { 0 } else { indent }), line, "\n"]);
    }
    Ok(block)
}
