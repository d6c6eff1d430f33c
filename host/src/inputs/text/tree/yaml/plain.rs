//! A short cut through the YAML that nearly all manifests are written in, where a line's indentation says it all.
//!
//! It takes block maps and lists, flow ones that fit on their line, scalars and comments. It never reports an error:
//! at anything else it gives up, and the whole parser takes over from the start of that document.

use std::borrow::Cow;

use super::{BYTES_PER_NODE, MAX_NODES, parse_any, scalar};
use crate::inputs::text::Span;
use crate::inputs::text::tree::{Document, Entry, Kind, MAX_DEPTH, Node};

/// YAML limits a key to 1,024 characters.
const MAX_KEY: usize = 1000;

/// Gives the first documents in `part` of `text` to `visit`. Returns their comments, and the offset after them.
pub fn parse<'a>(text: &'a str, part: Span, visit: &mut impl FnMut(Document<'a>)) -> (Vec<Span>, usize) {
    let (mut comments, mut start) = (Vec::new(), part.start);
    if !has_only_ordinary_characters(&text[part.clone()]) {
        return (comments, start);
    }
    while start < part.end {
        let mut reader =
            Reader { text: &text[..part.end], start, at: start, line: start, nodes: 0, comments: Vec::new() };
        let Some(root) = reader.document() else { break };
        visit(Document { root, span: start..reader.at });
        comments.append(&mut reader.comments);
        start = reader.at;
    }
    (comments, start)
}

/// No tab, no other line break than `\n` or `\r\n`, and nothing that YAML forbids.
fn has_only_ordinary_characters(text: &str) -> bool {
    // Without an early exit, this compiles to vector instructions.
    if text.bytes().fold(true, |so_far, byte| so_far & matches!(byte, b'\n' | b' '..=b'~')) {
        return true;
    }
    text.char_indices().all(|(at, character)| match character {
        '\r' => text[at..].starts_with("\r\n"),
        _ => matches!(character, '\n' | ' '..='~' | '\u{a1}'..='\u{2027}' | '\u{2030}'..='\u{d7ff}' | '\u{10000}'..),
    })
}

/// Reads one document. After a node of a block, it stands on the first character of the next line that has content.
struct Reader<'a> {
    text: &'a str,
    start: usize,
    at: usize,
    /// Where the line that holds `at` starts.
    line: usize,
    nodes: usize,
    comments: Vec<Span>,
}

fn is_blank(byte: u8) -> bool {
    byte <= b' '
}

impl<'a> Reader<'a> {
    /// The end of the text reads as a line break.
    fn byte(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(b'\n')
    }

    fn is_at(&self, mark: u8) -> bool {
        self.byte(self.at) == mark && is_blank(self.byte(self.at + 1))
    }

    fn is_at_marker(&self) -> bool {
        self.at == self.line && self.text[self.at..].starts_with("---") && is_blank(self.byte(self.at + 3))
    }

    /// `None`, which is less than any column, at the end of the document.
    fn column(&self) -> Option<usize> {
        (self.at < self.text.len() && !self.is_at_marker()).then(|| self.at - self.line)
    }

    fn pass_spaces(&mut self) {
        while self.byte(self.at) == b' ' {
            self.at += 1;
        }
    }

    /// Passes spaces, and says whether at most a comment is left of the line.
    fn is_line_over(&mut self) -> bool {
        self.pass_spaces();
        match self.byte(self.at) {
            b'#' => self.at == self.line || self.byte(self.at - 1) == b' ',
            byte => is_blank(byte),
        }
    }

    fn line_end(&self, offset: usize) -> usize {
        crate::inputs::text::line_end(self.text, offset)
    }

    /// Passes white space, comments and line breaks.
    fn pass_to_content(&mut self) {
        while self.is_line_over() && self.at < self.text.len() {
            if self.byte(self.at) == b'#' {
                self.comments.push(self.at..self.line_end(self.at));
                self.at = self.line_end(self.at);
            } else {
                self.at += 1;
                self.line = self.at;
            }
        }
    }

    fn finish_line(&mut self) -> Option<()> {
        self.is_line_over().then(|| self.pass_to_content())
    }

    fn document(&mut self) -> Option<Node<'a>> {
        self.pass_to_content();
        if self.is_at_marker() {
            self.at += 3;
            self.finish_line()?;
        }
        let root = self.block(0)?;
        self.column().is_none().then_some(root)
    }

    /// Counts one more node, and stops well before the limits, which the whole parser reports.
    fn count(&mut self, depth: usize) -> Option<()> {
        self.nodes += 1;
        (depth + 2 < MAX_DEPTH && self.nodes + (self.at - self.start) / BYTES_PER_NODE + 2 < MAX_NODES).then_some(())
    }

    fn block(&mut self, depth: usize) -> Option<Node<'a>> {
        self.count(depth)?;
        let (column, start) = (self.column()?, self.at);
        let (kind, end) = if self.is_at(b'-') {
            let mut items = Vec::new();
            while self.column() == Some(column) && self.is_at(b'-') {
                items.push(self.item(column, depth + 1)?);
            }
            let end = items.last()?.span.end;
            (Kind::List(items), end)
        } else {
            let mut entries = Vec::new();
            while self.column() == Some(column) {
                entries.push(self.entry(column, depth + 1)?);
            }
            let end = entries.last()?.value.span.end;
            (Kind::Map(entries), end)
        };
        (self.column() <= Some(column)).then(|| Node::new(start..end, kind, false))
    }

    fn item(&mut self, column: usize, depth: usize) -> Option<Node<'a>> {
        let dash = self.at;
        self.at += 1;
        if self.is_line_over() {
            return None;
        }
        let start = self.at;
        let is_block = self.is_at(b'-') || self.key(false).is_some();
        self.at = start;
        if is_block { self.block(depth) } else { self.value_on_line(dash, column, depth) }
    }

    fn entry(&mut self, column: usize, depth: usize) -> Option<Entry<'a>> {
        let (key, key_span) = self.key(false)?;
        let value = if !self.is_line_over() {
            self.value_on_line(key_span.start, column, depth)?
        } else {
            self.pass_to_content();
            if self.column() > Some(column) {
                self.block(depth)?
            } else if self.column() == Some(column) && self.is_at(b'-') {
                // To the whole parser, a list that is not indented starts with its first item.
                let start = self.text.len() - self.text[self.at + 1..].trim_ascii_start().len();
                let list = self.block(depth)?;
                Node { span: start..list.span.end, ..list }
            } else {
                self.count(depth)?;
                scalar(key_span.end..key_span.end, "".into(), true)
            }
        };
        Some(Entry { key, key_span, value })
    }

    /// Passes a key and its colon.
    fn key(&mut self, is_in_flow: bool) -> Option<(Cow<'a, str>, Span)> {
        let (key, span) = self.word(is_in_flow)?;
        let is_key = self.is_at(b':') && key != "<<" && span.len() < MAX_KEY;
        self.at += 1;
        let is_plain = span.len() == key.len();
        is_key.then(|| (if is_plain { super::plain_key(key.into()) } else { key.into() }, span))
    }

    /// The value after the key or the dash at `owner`, whose column is `column`.
    fn value_on_line(&mut self, owner: usize, column: usize, depth: usize) -> Option<Node<'a>> {
        let (start, line, comments) = (self.at, self.line, self.comments.len());
        if let Some(value) = self.flow(depth, false)
            && self.finish_line().is_some()
            && self.column() <= Some(column)
        {
            return Some(value);
        }
        (self.at, self.line) = (start, line);
        self.comments.truncate(comments);
        self.long_scalar(owner, column)
    }

    /// A scalar with escapes or several lines. The whole parser is given its owner and the lines that are indented more.
    fn long_scalar(&mut self, owner: usize, column: usize) -> Option<Node<'a>> {
        let first_line = &self.text[self.at..self.line_end(self.at)];
        // Such a digit counts from the owner's column, which the parser is not shown.
        let states_indentation =
            first_line.starts_with(['|', '>']) && first_line.contains(|c: char| c.is_ascii_digit());
        if states_indentation || first_line.starts_with(['&', '*', '!', '[', '{']) {
            return None;
        }
        let mut lines = self.text[self.at..].split_inclusive('\n');
        let mut end = self.at + lines.next()?.len();
        let is_within = |line: &&str| line.bytes().take(column + 1).all(is_blank);
        end += lines.take_while(is_within).map(str::len).sum::<usize>();
        (self.at, self.line) = (end, end);
        // To the parser, a block scalar reaches up to the next content.
        self.pass_spaces();
        let mut roots = Vec::new();
        self.comments.extend(parse_any(self.text, owner..self.at, |document| roots.push(document.root)).ok()?);
        let value = match roots.pop()?.kind {
            Kind::List(mut items) if items.len() == 1 => items.pop()?,
            Kind::Map(mut entries) if entries.len() == 1 => entries.pop()?.value,
            _ => return None,
        };
        self.pass_to_content();
        // The span of an empty one depends on what follows it.
        value.as_str().is_some_and(|text| !text.trim().is_empty()).then_some(value)
    }

    /// A scalar or a flow collection that ends on this line.
    fn flow(&mut self, depth: usize, is_in_flow: bool) -> Option<Node<'a>> {
        self.count(depth)?;
        let start = self.at;
        let kind = match self.byte(start) {
            b'[' => Kind::List(self.flow_entries(b']', |reader| reader.flow(depth + 1, true))?),
            b'{' => Kind::Map(self.flow_entries(b'}', |reader| {
                let (key, key_span) = reader.key(true)?;
                reader.pass_spaces();
                Some(Entry { key, key_span, value: reader.flow(depth + 1, true)? })
            })?),
            _ => {
                let (word, span) = self.word(is_in_flow)?;
                let is_plain = word.len() == span.len();
                return Some(scalar(span, word.into(), is_plain));
            }
        };
        Some(Node::new(start..self.at, kind, true))
    }

    fn flow_entries<T>(&mut self, closing: u8, read: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut entries = Vec::new();
        self.at += 1;
        self.pass_spaces();
        while self.byte(self.at) != closing {
            if !entries.is_empty() {
                (self.byte(self.at) == b',').then(|| self.at += 1)?;
                self.pass_spaces();
            }
            entries.push(read(self)?);
            self.pass_spaces();
        }
        self.at += 1;
        Some(entries)
    }

    /// A scalar that means just what is written, as far as this line holds it. Its span includes any quotes.
    fn word(&mut self, is_in_flow: bool) -> Option<(&'a str, Span)> {
        let (start, first) = (self.at, self.byte(self.at));
        if first == b'"' || first == b'\'' {
            let end = start + 1 + memchr::memchr3(first, b'\\', b'\n', &self.text.as_bytes()[start + 1..])?;
            self.at = end + 1;
            return (self.byte(end) == first).then(|| (&self.text[start + 1..end], start..self.at));
        }
        let starts_word = |byte: u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_/$(+=~^<".contains(&byte);
        let signs = self.text[start..].bytes().take(2).take_while(|byte| matches!(byte, b'-' | b'.')).count();
        let is_dot_as_key = first == b'.' && self.byte(start + 1) == b':';
        if !starts_word(self.byte(start + signs)) && !is_dot_as_key {
            return None;
        }
        let mut end = start;
        loop {
            match self.byte(end) {
                b'\r' | b'\n' => break,
                b':' if is_blank(self.byte(end + 1)) => break,
                b'#' if self.byte(end - 1) == b' ' => break,
                b',' | b']' | b'}' if is_in_flow => break,
                b':' | b'[' | b'{' | b'?' if is_in_flow => return None,
                _ => end += 1,
            }
        }
        let word = self.text[start..end].trim_ascii_end();
        self.at = start + word.len();
        Some((word, start..self.at))
    }
}
