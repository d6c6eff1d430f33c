//! Functions of strings.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::super::types::Type;
use super::super::value::Value;
use super::super::{Failure, Result, Site, allow_bytes, allow_weight};

/// Terraform counts characters as a reader sees them, by tables that change with its version.
pub fn ascii(value: &Value) -> Result<Arc<str>> {
    let text = value.text()?;
    if text.is_ascii() && !text.contains("\r\n") { Ok(text) } else { Err(Failure::Unsure) }
}

pub fn join(_: Site, arguments: &[Value]) -> Result<Value> {
    let (separator, mut parts) = (arguments[0].text()?, Vec::new());
    for list in &arguments[1..] {
        for item in list.convert(&Type::list(Type::String))?.items()? {
            parts.push(item.text()?);
        }
    }
    allow_bytes(separator.len().saturating_mul(parts.len()))?;
    Ok(parts.join(&separator).into())
}

pub fn split(_: Site, arguments: &[Value]) -> Result<Value> {
    let (separator, text) = (arguments[0].text()?, arguments[1].text()?);
    allow_weight(text.matches(&*separator).count())?;
    Ok(Value::strings(text.split(&*separator).filter(|part| !separator.is_empty() || !part.is_empty())))
}

pub fn substr(_: Site, arguments: &[Value]) -> Result<Value> {
    let (text, offset, length) = (ascii(&arguments[0])?, arguments[1].whole()?, arguments[2].whole()?);
    if offset < 0 && length == 0 {
        return Err(Failure::Unsure);
    }
    let size = text.len() as i64;
    let start = (if offset < 0 { offset + size } else { offset }).clamp(0, size);
    let end = if length < 0 { size } else { (start + length).min(size) };
    Ok(text[start as usize..end as usize].into())
}

pub fn indent(_: Site, arguments: &[Value]) -> Result<Value> {
    let (width, text) = (arguments[0].count()?, arguments[1].text()?);
    allow_bytes(width.saturating_mul(1 + text.matches('\n').count()))?;
    let mut lines = text.split('\n');
    let mut indented = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        indented += &format!("\n{}{line}", " ".repeat(width));
    }
    Ok(indented.into())
}

pub fn title(_: Site, arguments: &[Value]) -> Result<Value> {
    let (mut titled, mut is_in_word) = (String::new(), false);
    for c in ascii(&arguments[0])?.chars() {
        titled.push(if is_in_word { c } else { c.to_ascii_uppercase() });
        is_in_word = c.is_ascii_alphanumeric() || c == '_';
    }
    Ok(titled.into())
}

pub fn trim(_: Site, arguments: &[Value]) -> Result<Value> {
    let unwanted: FxHashSet<_> = arguments[1].text()?.chars().collect();
    Ok(arguments[0].text()?.trim_matches(|c| unwanted.contains(&c)).into())
}

pub fn strip(arguments: &[Value], without: for<'a> fn(&'a str, &str) -> Option<&'a str>) -> Result<Value> {
    let text = arguments[0].text()?;
    Ok(without(&text, &arguments[1].text()?).unwrap_or(&text).into())
}

pub fn basename(_: Site, arguments: &[Value]) -> Result<Value> {
    let path = arguments[0].text()?;
    let name = path.trim_end_matches('/').rsplit('/').next().filter(|name| !name.is_empty());
    Ok(name.ok_or(Failure::Unsure)?.into())
}

pub fn dirname(_: Site, arguments: &[Value]) -> Result<Value> {
    let path = arguments[0].text()?;
    let (directory, _) = path.rsplit_once('/').unwrap_or((".", ""));
    // Terraform also tidies the path.
    let mut parts = directory.strip_prefix('/').unwrap_or(directory).split('/');
    let is_tidy = directory == "." || parts.all(|part| !matches!(part, "" | "." | ".."));
    if is_tidy { Ok(directory.into()) } else { Err(Failure::Unsure) }
}
