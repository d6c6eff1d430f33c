//! Finds the top-level blocks and the comments of an HCL file without parsing it. Parsing is 30
//! times slower, and most blocks are never asked about.

use crate::inputs::text::{Span, line_end, span_of};

#[derive(Default)]
pub struct Outline {
    pub blocks: Vec<BlockSpan>,
    pub comments: Vec<Span>,
    /// Where text starts that no block follows.
    pub stray: Option<usize>,
}

pub struct BlockSpan {
    /// The type and labels, up to the opening brace.
    pub header: Span,
    pub end: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Braces,
    Quotes,
}

/// On failure, gives the offset of what is never closed or never opened.
pub fn outline(text: &str) -> Result<Outline, usize> {
    let bytes = text.as_bytes();
    let mut outline = Outline::default();
    let mut open = Vec::<(Within, usize)>::new();
    let (mut at, mut header_start) = (0, None);
    while at < bytes.len() {
        if matches!(open.last(), Some((Within::Quotes, _))) {
            at = in_quotes(bytes, at, &mut open)?;
            continue;
        }
        if !open.is_empty() {
            let is_special = |byte: &u8| matches!(byte, b'"' | b'{' | b'}' | b'#' | b'/' | b'<');
            at += bytes[at..].iter().position(is_special).ok_or(open[0].1)?;
        }
        let start = at;
        at += 1;
        match &bytes[start..] {
            [b'#', ..] | [b'/', b'/', ..] => {
                at = line_end(text, start);
                outline.comments.push(start..at);
            }
            [b'/', b'*', ..] => {
                at = start + 2 + text[start + 2..].find("*/").ok_or(start)? + 2;
                outline.comments.push(start..at);
            }
            [b'<', b'<', ..] => at = heredoc_end(text, start + 2).ok_or(start)?,
            [b'"', ..] => open.push((Within::Quotes, start)),
            [b'{', ..] => open.push((Within::Braces, start)),
            [b'}', ..] => {
                let (_, brace) = open.pop().ok_or(start)?;
                if open.is_empty() {
                    outline.blocks.push(BlockSpan { header: header_start.take().ok_or(brace)?..brace, end: at });
                }
            }
            [byte, ..] if open.is_empty() && !byte.is_ascii_whitespace() => _ = header_start.get_or_insert(start),
            _ => {}
        }
    }
    match open.first().map(|(_, offset)| *offset) {
        Some(offset) => Err(offset),
        None => Ok(Outline { stray: header_start, ..outline }),
    }
}

/// Reads on to the end of a string, or to an interpolation within it.
fn in_quotes(bytes: &[u8], mut at: usize, open: &mut Vec<(Within, usize)>) -> Result<usize, usize> {
    loop {
        match bytes.get(at..).unwrap_or_default() {
            [] | [b'\n', ..] => return Err(open.last().map_or(0, |(_, offset)| *offset)),
            [b'\\', ..] => at += 2,
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => at += 3,
            [b'$' | b'%', b'{', ..] => {
                open.push((Within::Braces, at));
                return Ok(at + 2);
            }
            [b'"', ..] => {
                open.pop();
                return Ok(at + 1);
            }
            _ => at += 1,
        }
    }
}

/// The end of the line that closes the heredoc whose delimiter is at `start`.
fn heredoc_end(text: &str, start: usize) -> Option<usize> {
    let mut lines = text[start..].split_inclusive('\n');
    let delimiter = lines.next()?.trim().trim_start_matches('-');
    let closing = lines.find(|line| line.trim() == delimiter)?;
    Some(span_of(text, closing).end)
}
