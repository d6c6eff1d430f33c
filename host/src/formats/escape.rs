//! Keeps text from inputs and policies from acting on a terminal or a CI log.

use std::borrow::Cow;

/// Control characters, and those that reorder or break the text around them.
fn is_active(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` as one line that a terminal or a CI runner shows and does not obey.
pub fn printable(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        if is_active(c) { line.extend(c.escape_default()) } else { line.push(c) }
    }
    // GitHub obeys `::name` at the start of a line; it and Azure obey their `##` forms anywhere.
    if line.trim_start().starts_with("::") {
        line = line.replacen("::", r"\::", 1);
    }
    if line.contains("##") { line.replace("##[", r"##\[").replace("##vso[", r"##vso\[") } else { line }
}

/// Like [`printable`], but line breaks stay.
pub fn lines(text: &str) -> String {
    text.lines().map(|line| printable(&line.replace('\t', "    "))).collect::<Vec<_>>().join("\n")
}

/// The same JSON, safe to print. JSON itself escapes only the first 32 characters.
pub fn json(json: &str) -> Cow<'_, str> {
    let needs_escape = |c: char| c > '~' && is_active(c);
    if !json.contains("##") && !json.contains(needs_escape) {
        return json.into();
    }
    let escaped = |c: char| if c == '#' || needs_escape(c) { format!("\\u{:04x}", c as u32) } else { c.into() };
    json.chars().map(escaped).collect()
}
