//! Waivers written beside what they waive: `poolguard:ignore RULE[,RULE] [until=DATE] reason`.

use std::sync::Arc;

use super::{Span, Text, span_of};
use crate::model::files;
use crate::model::waiver::{Comment, InlineWaiver, WaiverError, parse_date};

const MARK: &str = "poolguard:ignore";
/// Words that, before a date, show that the writer meant the waiver to end.
const EXPIRY_WORDS: &str =
    "until till til thru through before valid expires expiry expiring expiration exp deadline ends";

pub fn comment(text: &Text, offset: usize, words: &str) -> Arc<Comment> {
    let (file, line) = (files::display(&text.path), text.position(offset).line);
    Arc::new(Comment { file, line, offset, waiver: parse(words) })
}

pub fn in_comments(text: &Text, comments: &[Span]) -> Vec<Arc<Comment>> {
    let waiver = |span: &Span| {
        let words = text[span.clone()].trim_start_matches(['#', '/', '*']).trim_start().strip_prefix(MARK)?;
        Some(comment(text, span.start, words.trim_end_matches("*/")))
    };
    comments.iter().filter_map(waiver).collect()
}

/// The waivers of `rule` on the comment lines of a file that does not parse.
pub fn in_lines(text: &Text, rule: &str) -> Vec<Arc<Comment>> {
    let lines = text.lines().map(str::trim_start).filter(|line| line.starts_with('#') || line.starts_with("//"));
    let spans: Vec<_> = lines.filter(|line| line.contains(rule)).map(|line| span_of(text, line)).collect();
    in_comments(text, &spans)
}

fn parse(words: &str) -> Result<InlineWaiver, WaiverError> {
    let mut words = words.split_whitespace();
    let mut rules = words.next().unwrap_or_default().to_owned();
    while rules.ends_with(',')
        && let Some(more) = words.next()
    {
        rules += more;
    }
    let (mut dates, mut reason) = (Vec::new(), Vec::new());
    // Wherever an expiry stands, it must not pass for a part of the reason.
    for word in words {
        match word.strip_prefix("until=").or(word.strip_prefix("expires=")) {
            Some(date) => dates.push(parse_date(date)?),
            None => reason.push(word),
        }
    }
    let reason = reason.join(" ");
    if reason.is_empty() {
        return Err(WaiverError::Incomplete);
    }
    if has_misspelt_expiry(&reason, !dates.is_empty()) {
        return Err(WaiverError::MisspeltExpiry);
    }
    let rules = rules.trim_end_matches(':').split(',').map(String::from).collect();
    Ok(InlineWaiver { rules, until: dates.into_iter().min(), reason })
}

/// Whether a word like "until" is a key or comes before a date. In a waiver with no expiry, a date that
/// opens the reason or is the value of any `key=` counts too.
fn has_misspelt_expiry(reason: &str, has_expiry: bool) -> bool {
    let spaced = reason.to_lowercase().replace('=', " = ");
    let words: Vec<_> = spaced.split(|c: char| c.is_whitespace() || ":()[],;\"'".contains(c)).collect();
    let words: Vec<_> = words.into_iter().filter(|word| !word.is_empty()).collect();
    let is_expiry_word = |word: &&str| {
        let mut parts = word.split(['-', '_']);
        parts
            .any(|part| EXPIRY_WORDS.split(' ').any(|known| strsim::normalized_damerau_levenshtein(part, known) >= 0.8))
    };
    words.iter().enumerate().any(|(at, word)| {
        let before = &words[at.saturating_sub(3)..at];
        let is_announced = before.iter().chain([word]).any(is_expiry_word);
        let is_key = *word == "=" && before.last().is_some_and(is_expiry_word);
        let is_prominent = !has_expiry && (at == 0 || before.last() == Some(&"="));
        is_key
            || is_date(word) && (is_prominent || is_announced)
            || is_announced && (is_year(word) || is_short_date(word))
    })
}

fn is_year(word: &str) -> bool {
    word.len() == 4 && word.starts_with("20") && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Such as `31.01.30`. A version, such as `1.31.2`, has numbers of other lengths.
fn is_short_date(word: &str) -> bool {
    word.len() == 8 && word.split(['.', '-']).all(|part| part.len() == 2 && part.parse::<u8>().is_ok())
}

/// Such as `2030-01-31`, `31.1.2030`, `2030-01`, `1/31/30` or `20300131`.
fn is_date(word: &str) -> bool {
    let numbers: Vec<_> = word.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty()).collect();
    match numbers[..] {
        [] => false,
        [only] => only.len() == 8 && is_year(&only[..4]),
        // A ticket such as `OPS-2031-4` starts with letters, as `until-2030-01-31` does too.
        [_, _] => word.starts_with(|c: char| c.is_ascii_digit()) && numbers.iter().any(|number| is_year(number)),
        _ => numbers.iter().any(|number| is_year(number)) || word.matches('/').count() == 2,
    }
}
