//! Text from inputs and policies as Markdown that stays text.
//!
//! GitHub finds mentions, references and emoji after it has read the Markdown, so a backslash does not stop them.
//! Only code does. So plain words are prose, and every other word is code.

use crate::formats::escape::{lines, printable};

/// The most characters that are shown of one line of prose or one name.
const MAX_LINE: usize = 1000;

fn clip(text: &str) -> String {
    match text.char_indices().nth(MAX_LINE) {
        Some((end, _)) => format!("{} … (cut short)", &text[..end]),
        None => text.into(),
    }
}

/// The text, and a run of backticks that it does not hold. Renderers do not take a very long run for a fence.
fn fenced(text: &str, at_least: usize) -> (String, String) {
    let text = text.replace("````````", "```` ````");
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    (text, "`".repeat(at_least.max(longest + 1)))
}

pub fn code(text: &str) -> String {
    let (text, fence) = fenced(&printable(&clip(text)), 1);
    let space = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{space}{text}{space}{fence}")
}

/// Code for a place where Markdown is not read.
pub fn html_code(text: &str) -> String {
    format!("<code>{}</code>", printable(&clip(text)).replace('&', "&amp;").replace('<', "&lt;"))
}

/// Markdown of one line, made fit for a table.
pub fn cell(markdown: &str) -> String {
    // Some renderers take `\\|` for an escaped backslash and the end of the cell.
    markdown.replace(r"\|", r"\ |").replace('|', r"\|")
}

/// One line, in which what stands between backticks stays code.
pub fn prose(text: &str) -> String {
    let line = printable(&clip(text.trim()));
    let (mut markdown, mut rest) = (String::new(), line.as_str());
    while let Some((before, opened)) = rest.split_once('`')
        && let Some((quoted, after)) = opened.split_once('`')
    {
        push_words(&mut markdown, before);
        push_code(&mut markdown, quoted);
        rest = after;
    }
    push_words(&mut markdown, rest);
    markdown
}

fn push_code(markdown: &mut String, text: &str) {
    // Two fences that touch would be read as one.
    if markdown.ends_with('`') {
        markdown.push(' ');
    }
    *markdown += &code(text);
}

fn push_words(markdown: &mut String, text: &str) {
    for spaced in text.split_inclusive(' ') {
        let opened = spaced.trim_start_matches(['(', '"']);
        let word = opened.trim_end_matches([' ', '.', ',', ';', ':', ')', '"', '?', '!']);
        *markdown += &spaced[..spaced.len() - opened.len()];
        if is_plain(word) {
            *markdown += word;
        } else {
            push_code(markdown, word);
        }
        *markdown += &opened[word.len()..];
    }
}

fn is_plain(word: &str) -> bool {
    let lower = word.to_ascii_lowercase();
    let is_number = word.chars().all(|c| c.is_ascii_digit() || c == '.');
    let is_commit =
        word.split(['-', '/', '\'']).any(|part| part.len() >= 7 && part.chars().all(|c| c.is_ascii_hexdigit()));
    let is_link =
        is_commit || lower.contains("gh-") && word.contains(|c: char| c.is_ascii_digit()) || lower.ends_with("www");
    let is_letters = !word.starts_with('-') && word.chars().all(|c| c.is_alphanumeric() || "-'/%→–—…†".contains(c));
    (is_number || is_letters) && !is_link
}

/// Sentences as prose, and the paragraphs between them, which are commands and settings, as blocks that can be copied.
pub fn help(text: &str) -> String {
    let text = lines(text);
    let paragraphs = text.split("\n\n").filter(|paragraph| !paragraph.trim().is_empty());
    let paragraphs: Vec<_> = paragraphs.enumerate().map(|(at, text)| (at == 0 || is_sentence(text), text)).collect();
    let mut blocks = Vec::new();
    for run in paragraphs.chunk_by(|(is_prose, _), (next_is_prose, _)| !is_prose && !next_is_prose) {
        if let [(true, paragraph)] = run {
            let lines: Vec<_> = paragraph.lines().map(prose).collect();
            blocks.push(lines.join("  \n"));
        } else {
            let (text, fence) = fenced(&run.iter().map(|(_, text)| *text).collect::<Vec<_>>().join("\n\n"), 3);
            blocks.push(format!("{fence}text\n{text}\n{fence}"));
        }
    }
    blocks.join("\n\n")
}

fn is_sentence(paragraph: &str) -> bool {
    paragraph.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit() || c == '`')
        && paragraph.ends_with(['.', ':'])
}
