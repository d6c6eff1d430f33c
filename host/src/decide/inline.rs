//! Waivers written beside what they waive: `poolguard:ignore RULE[,RULE] [until=DATE] reason`.

use std::sync::Arc;

use chrono::NaiveDate;

use crate::config::parse_date;
use crate::files;
use crate::text::{Span, Text};

const MARK: &str = "poolguard:ignore";
pub const ANNOTATION: &str = "poolguard/ignore";

#[derive(Debug)]
pub struct Comment {
    pub offset: usize,
    pub file: String,
    pub line: usize,
    /// The address of the object, if this is an annotation.
    pub annotates: Option<String>,
    pub terms: Result<Terms, &'static str>,
}

#[derive(Debug)]
pub struct Terms {
    pub rules: Vec<String>,
    pub until: Option<NaiveDate>,
    pub reason: String,
}

impl Comment {
    fn new(text: &Text, offset: usize, terms: &str, annotates: Option<&str>) -> Arc<Self> {
        let (file, line) = (files::display(&text.path), text.position(offset).line);
        Arc::new(Self { offset, file, line, annotates: annotates.map(String::from), terms: parse(terms) })
    }
}

pub fn in_comments(text: &Text, comments: &[Span]) -> Vec<Arc<Comment>> {
    let waiver = |span: &Span| {
        let terms = text[span.clone()].trim_start_matches(['#', '/', '*']).trim_start().strip_prefix(MARK)?;
        Some(Comment::new(text, span.start, terms.trim_end_matches("*/"), None))
    };
    comments.iter().filter_map(waiver).collect()
}

/// An annotation holds one waiver on each line.
pub fn in_annotation(text: &Text, lines: &str, offset: usize, address: &str) -> Vec<Arc<Comment>> {
    let lines = lines.trim().split('\n').filter(|line| !line.trim().is_empty() || lines.trim().is_empty());
    lines.map(|line| Comment::new(text, offset, line, Some(address))).collect()
}

fn parse(terms: &str) -> Result<Terms, &'static str> {
    let mut words = terms.split_whitespace();
    let mut rules = words.next().unwrap_or_default().to_owned();
    while let Some(more) = rules.ends_with(',').then(|| words.next()).flatten() {
        rules += more;
    }
    // Wherever an expiry stands, it must not pass for a part of the reason.
    fn expiry(word: &str) -> Option<&str> {
        word.strip_prefix("until=").or(word.strip_prefix("expires="))
    }
    let dates = words.clone().filter_map(expiry).map(parse_date).collect::<Result<Vec<_>, _>>()?;
    let reason = words.filter(|word| expiry(word).is_none()).collect::<Vec<_>>().join(" ");
    if reason.is_empty() {
        return Err("a waiver needs a rule and a reason: `poolguard:ignore RULE [until=YYYY-MM-DD] REASON`");
    }
    Ok(Terms {
        rules: rules.trim_end_matches(':').split(',').map(String::from).collect(),
        until: dates.into_iter().min(),
        reason,
    })
}
