//! The grammar of attribute paths, such as `node_pool[0].name` and `labels["example.test/team"]`.
//!
//! The host and the SDK both compile this file, so that a path means the same on either side.

use std::borrow::Cow;

/// One step down from an object or a list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step<'a> {
    /// A field, written after a dot.
    Field(&'a str),
    /// A map key, written in brackets. It still has its escapes: see [`unescape`].
    Key(&'a str),
    /// A position in a list.
    Index(usize),
}

/// The steps of a path. They end at text that is no step.
pub fn steps(mut path: &str) -> impl Iterator<Item = Step<'_>> {
    std::iter::from_fn(move || {
        let (step, rest) = split_first(path)?;
        path = rest;
        Some(step)
    })
}

/// The first step of a path, and the text after it.
pub fn split_first(path: &str) -> Option<(Step<'_>, &str)> {
    let path = path.strip_prefix('.').unwrap_or(path);
    if let Some(quoted) = path.strip_prefix("[\"") {
        let end = closing_quote(quoted)?;
        return Some((Step::Key(&quoted[..end]), quoted[end + 1..].strip_prefix(']')?));
    }
    if let Some(bracketed) = path.strip_prefix('[') {
        let (inside, rest) = bracketed.split_once(']')?;
        return match inside.parse() {
            Ok(index) => Some((Step::Index(index), rest)),
            Err(_) => Some((Step::Key(inside.trim_matches('\'')), rest)),
        };
    }
    let end = path.bytes().position(|byte| matches!(byte, b'.' | b'[')).unwrap_or(path.len());
    if end == 0 {
        return None;
    }
    Some((Step::Field(&path[..end]), &path[end..]))
}

fn closing_quote(text: &str) -> Option<usize> {
    let mut at = 0;
    loop {
        match text.as_bytes().get(at)? {
            b'"' => return Some(at),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

/// The text that a [`Step::Key`] stands for. Its escapes are those of JSON.
pub fn unescape(key: &str) -> Cow<'_, str> {
    if !key.contains('\\') {
        return Cow::Borrowed(key);
    }
    match serde_json::from_str(&format!("\"{key}\"")) {
        Ok(text) => Cow::Owned(text),
        Err(_) => Cow::Borrowed(key),
    }
}
