//! A policy's files, and mistakes shown in them.

use crate::syntax::{Mistake, Place};

/// The most characters of a line that are quoted on each side of a mistake.
const QUOTED: usize = 100;

pub struct Source {
    pub path: String,
    pub text: String,
}

impl Source {
    pub fn is_test(&self) -> bool {
        self.path.ends_with("_test.rego")
    }

    pub fn line(&self, place: Place) -> usize {
        self.text[..place.offset].matches('\n').count() + 1
    }

    pub fn word(&self, place: Place) -> &str {
        let rest = &self.text[place.offset..];
        rest.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').next().unwrap_or_default()
    }
}

/// The file, line and column, the message, and the line with a mark under the place.
pub fn explain(sources: &[Source], mistake: Mistake) -> anyhow::Error {
    let Mistake { place, message } = mistake;
    let source = &sources[place.file];
    let (before, after) = source.text.split_at(place.offset);
    let before: Vec<char> = before.rsplit('\n').next().unwrap_or_default().chars().collect();
    let shown = before[before.len().saturating_sub(QUOTED)..].iter().collect::<String>().replace('\t', " ");
    let shown = shown.trim_start();
    let after: String = after.lines().next().unwrap_or_default().chars().take(QUOTED).collect();
    let (line, column, mark) = (source.line(place), before.len() + 1, shown.chars().count() + 1);
    anyhow::anyhow!("{}:{line}:{column}: {message}\n  {shown}{after}\n  {:>mark$}", source.path, "^")
}
