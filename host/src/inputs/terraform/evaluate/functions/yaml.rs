//! `yamldecode` and `yamlencode`.

use std::path::Path;

use super::super::value::{Data, Entries, Value};
use super::super::{Failure, Result, Site};
use crate::inputs::text::Text;
use crate::inputs::text::tree::{self, Kind, Node, Syntax};

/// Terraform folds a string that has a space past this column.
const LINE_WIDTH: usize = 80;
/// A longer key is written in another way.
const MAX_KEY_BYTES: usize = 120;

pub fn decode(site: Site, arguments: &[Value]) -> Result<Value> {
    let text = Text::new(Path::new(""), arguments[0].text()?.as_bytes().to_vec());
    site.spend(text.len() / 2)?;
    let mut documents = Vec::new();
    tree::parse(&text, Syntax::Yaml, 0..text.len(), |document| documents.push(document.root))
        .map_err(|_| Failure::Unsure)?;
    let has_tag = text.starts_with('!') || [": !", "- !", "[!", ", !", "\n!"].iter().any(|start| text.contains(start));
    match documents.as_slice() {
        [root] if !has_tag => from_node(root, &text),
        _ => Err(Failure::Unsure),
    }
}

/// Terraform reads dates, and numbers such as `010` and `1_000`, in a way of its own.
fn from_node(node: &Node, text: &str) -> Result<Value> {
    let written = text.get(node.span.clone()).unwrap_or_default();
    Ok(match &node.kind {
        Kind::Literal(number) if number.is_number() && !is_plain_number(written) => Value::unknown(),
        Kind::Literal(literal) => Value::from_json(literal),
        Kind::String(string) if written == string && may_be_date_or_number(string) => Value::unknown(),
        Kind::String(string) => string.as_ref().into(),
        Kind::List(items) => Value::tuple(items.iter().map(|item| from_node(item, text)).collect::<Result<_>>()?),
        Kind::Map(fields) => {
            let mut entries = Entries::new();
            for field in fields {
                let key = field.key.as_ref();
                let is_bare = text.get(field.key_span.clone()) == Some(key);
                if is_bare && !is_whole_number(key) && (tree::yaml_literal(key).is_some() || may_be_date_or_number(key))
                {
                    return Err(Failure::Unsure);
                }
                // A merge key overrides the entries before it there, and not here.
                let is_before_merge =
                    || text.get(field.key_span.end..node.span.end).is_some_and(|rest| rest.contains("<<"));
                if entries.insert(key.into(), from_node(&field.value, text)?).is_some()
                    && !field.value.is_shared
                    && is_before_merge()
                {
                    entries.insert(key.into(), Value::unknown());
                }
            }
            Value::object(entries)
        }
    })
}

fn is_whole_number(text: &str) -> bool {
    text.parse::<i64>().is_ok_and(|number| number.to_string() == text)
}

fn is_plain_number(text: &str) -> bool {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    is_whole_number(whole) && fraction.bytes().all(|c| c.is_ascii_digit())
}

fn may_be_date_or_number(text: &str) -> bool {
    let is_date = text.split_once('-').is_some_and(|(year, _)| year.len() == 4 && is_whole_number(year));
    let unsigned = text.trim_start_matches(['+', '-']).to_ascii_lowercase();
    is_date
        || [".inf", ".nan", "0x", "0o", "0b"].iter().any(|start| unsigned.starts_with(start))
        || text.parse::<f64>().is_ok()
}

pub fn encode(_: Site, arguments: &[Value]) -> Result<Value> {
    // A document of one bare scalar gets an end marker.
    arguments[0].form().ok_or(Failure::Unsure)?;
    let mut text = String::new();
    write(&arguments[0], 0, &mut text)?;
    Ok(text.into())
}

/// Writes `value` where the cursor is, with further lines at `indent`.
fn write(value: &Value, indent: usize, text: &mut String) -> Result<()> {
    match &value.data {
        Data::List(list) if !list.items.is_empty() => {
            for item in &list.items {
                start_line(indent, text);
                text.push_str("- ");
                write(item, indent + 2, text)?;
            }
            return Ok(());
        }
        Data::Map(map) if !map.items.is_empty() => {
            for (key, item) in &map.items {
                start_line(indent, text);
                write_string(Some(key).filter(|key| key.len() <= MAX_KEY_BYTES).ok_or(Failure::Unsure)?, text)?;
                let is_block = item.summary().depth > 0;
                text.push_str(if is_block { ":\n" } else { ": " });
                write(item, if item.items().is_ok() { indent } else { indent + 2 }, text)?;
            }
            return Ok(());
        }
        Data::String(string) if string.contains('\n') => return write_lines(string, indent, text),
        Data::String(string) => write_string(string, text)?,
        Data::List(_) => text.push_str("[]"),
        Data::Map(_) => text.push_str("{}"),
        Data::Null(_) => text.push_str("null"),
        _ => text.push_str(&value.text()?),
    }
    text.push('\n');
    Ok(())
}

fn start_line(indent: usize, text: &mut String) {
    if text.ends_with('\n') {
        text.push_str(&" ".repeat(indent));
    }
}

fn is_printable(text: &str) -> bool {
    text.bytes().all(|c| (b' '..=b'~').contains(&c))
}

fn write_string(string: &str, text: &mut String) -> Result<()> {
    let quoted = serde_json::Value::from(string).to_string();
    let column = text.len() - text.rfind('\n').map_or(0, |at| at + 1);
    if !is_printable(string) || quoted.rfind(' ').is_some_and(|space| column + space >= LINE_WIDTH) {
        return Err(Failure::Unsure);
    }
    text.push_str(&quoted);
    Ok(())
}

fn write_lines(string: &str, indent: usize, text: &mut String) -> Result<()> {
    let is_plain = string.split('\n').all(|line| is_printable(line) && !line.ends_with(' '));
    if !is_plain || string.starts_with([' ', '\n']) || string.ends_with("\n\n") {
        return Err(Failure::Unsure);
    }
    text.push_str(if string.ends_with('\n') { "|\n" } else { "|-\n" });
    for line in string.lines() {
        start_line(if line.is_empty() { 0 } else { indent }, text);
        text.push_str(line);
        text.push('\n');
    }
    Ok(())
}
