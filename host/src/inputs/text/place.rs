//! From spans of text to locations, and to the waiver comments that stand there.

use std::sync::Arc;

use super::{Span, Text, line_end, line_start};
use crate::model::waiver::Comment;
use crate::model::{Location, files};

/// Longer text is no single value that a reader needs to see.
const MAX_QUOTE_BYTES: usize = 160;

/// The place where `quotes` start, with the first of them that is fit to show.
pub fn location(text: &Text, start: usize, quotes: impl IntoIterator<Item = Span>) -> Location {
    let position = text.position(start);
    let is_short = |quote: &&str| quote.len() <= MAX_QUOTE_BYTES && !quote.contains(['\n', '\r']);
    let quote = quotes.into_iter().map(|span| text[span].trim_end()).find(is_short);
    Location {
        file: files::display(&text.path),
        line: position.line,
        column: position.column,
        quote: quote.map(String::from),
    }
}

/// `span`, with the comment lines right above it and the rest of its last line.
pub fn with_comments(text: &str, span: &Span) -> Span {
    let mut start = line_start(text, span.start);
    while start > 0 {
        let above = line_start(text, start - 1);
        if !["#", "//", "/*"].iter().any(|mark| text[above..start].trim_start().starts_with(mark)) {
            break;
        }
        start = above;
    }
    start..line_end(text, text[..span.end].trim_end().len().max(span.start))
}

/// `all` is in the order of the file.
pub fn comments_in(all: &[Arc<Comment>], extent: Span) -> &[Arc<Comment>] {
    let [start, end] = [extent.start, extent.end].map(|edge| all.partition_point(|comment| comment.offset < edge));
    &all[start..end.max(start)]
}

/// The waivers in `extent`, except those on `siblings`: the other entries of a list of pools.
pub fn waivers_within(text: &str, all: &[Arc<Comment>], extent: Span, siblings: &[Span]) -> Vec<Arc<Comment>> {
    let is_on_sibling = |waiver: &Comment| {
        let next = siblings.partition_point(|sibling| sibling.end <= waiver.offset);
        let near = siblings[next.saturating_sub(1)..].iter().take(2);
        near.into_iter().any(|sibling| with_comments(text, sibling).contains(&waiver.offset))
    };
    comments_in(all, extent).iter().filter(|waiver| !is_on_sibling(waiver)).cloned().collect()
}
