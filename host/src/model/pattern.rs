//! Patterns in which `*` stands for any text, indexed so that thousands of them cost little.

use aho_corasick::AhoCorasick;
use rustc_hash::FxHashMap;

pub type Pattern = wildmatch::WildMatchPattern<'*', '\0'>;

/// Trying this many patterns in turn is quicker than building an index of them.
const FEW: usize = 64;

#[derive(Clone, Default)]
pub struct Patterns {
    /// The positions of the patterns that have no `*`, by their text.
    exact: FxHashMap<String, Vec<usize>>,
    wild: Vec<(usize, Pattern)>,
    /// The longest part without `*` of each wild pattern. Any text that the pattern matches holds it.
    parts: Option<AhoCorasick>,
}

impl Patterns {
    pub fn new(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let (mut all, mut parts) = (Self::default(), Vec::new());
        for (position, pattern) in patterns.into_iter().enumerate() {
            let pattern = pattern.as_ref();
            if pattern.contains('*') {
                all.wild.push((position, Pattern::new(pattern)));
                parts.push(pattern.split('*').max_by_key(|part| part.len()).unwrap_or_default().to_owned());
            } else {
                all.exact.entry(pattern.into()).or_default().push(position);
            }
        }
        if parts.len() > FEW {
            all.parts = AhoCorasick::new(parts).ok();
        }
        all
    }

    pub fn matches(&self, text: &str) -> bool {
        self.exact.contains_key(text) || !self.matching(text).is_empty()
    }

    /// The positions of the patterns that match, in order.
    pub fn matching(&self, text: &str) -> Vec<usize> {
        let mut candidates: Vec<_> = match &self.parts {
            Some(parts) => parts.find_overlapping_iter(text).map(|found| found.pattern().as_usize()).collect(),
            None => (0..self.wild.len()).collect(),
        };
        candidates.sort_unstable();
        candidates.dedup();
        let mut found = self.exact.get(text).cloned().unwrap_or_default();
        for (position, pattern) in candidates.into_iter().map(|at| &self.wild[at]) {
            if pattern.matches(text) {
                found.push(*position);
            }
        }
        found.sort_unstable();
        found
    }
}
