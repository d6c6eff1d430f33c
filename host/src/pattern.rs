//! Patterns in which `*` stands for any text, and everything else for itself.

use rustc_hash::FxHashSet;

pub type Pattern = wildmatch::WildMatchPattern<'*', '\0'>;

#[derive(Default)]
pub struct Patterns {
    exact: FxHashSet<String>,
    wild: Vec<Pattern>,
}

impl Patterns {
    pub fn new<'a>(patterns: impl IntoIterator<Item = &'a String>) -> Self {
        let (wild, exact): (Vec<_>, Vec<_>) = patterns.into_iter().partition(|pattern| pattern.contains('*'));
        Self {
            exact: exact.into_iter().cloned().collect(),
            wild: wild.into_iter().map(|wild| Pattern::new(wild)).collect(),
        }
    }

    pub fn matches(&self, text: &str) -> bool {
        self.exact.contains(text) || self.wild.iter().any(|pattern| pattern.matches(text))
    }
}
