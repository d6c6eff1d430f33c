//! Turns a resource and an attribute path into a place in a file.

mod manifest;
mod terraform;

use std::sync::Arc;

pub use manifest::Trees;
pub use terraform::in_source;

use crate::decide::inline::Comment;
use crate::text::{Span, Text, line_end, line_start};
use crate::{Location, files};

/// Longer text is no single value that a reader needs to see.
const MAX_QUOTE_BYTES: usize = 160;

#[derive(Default)]
pub struct Place {
    pub location: Option<Location>,
    /// The inline waivers that stand on it, for any rule.
    pub waivers: Vec<Arc<Comment>>,
}

/// The place where `quotes` start, with the first of them that is fit to show.
fn location(text: &Text, start: usize, quotes: impl IntoIterator<Item = Span>) -> Location {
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
fn with_comments(text: &str, span: &Span) -> Span {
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

/// The waivers in `extent`, except those on `siblings`: the other entries of a list of pools.
fn waivers_within(text: &str, all: &[Arc<Comment>], extent: Span, siblings: &[Span]) -> Vec<Arc<Comment>> {
    let within = &all[all.partition_point(|waiver| waiver.offset < extent.start)..];
    let within = within.iter().take_while(|waiver| waiver.offset < extent.end);
    let is_on_sibling = |waiver: &Comment| {
        let next = siblings.partition_point(|sibling| sibling.end <= waiver.offset);
        let near = siblings[next.saturating_sub(1)..].iter().take(2);
        near.into_iter().any(|sibling| with_comments(text, sibling).contains(&waiver.offset))
    };
    within.filter(|waiver| !is_on_sibling(waiver)).cloned().collect()
}
