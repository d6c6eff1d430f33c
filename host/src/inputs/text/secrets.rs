//! The sensitive strings of an input, and copies of them elsewhere in it.

use std::borrow::Cow;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use rustc_hash::FxHashSet;

use super::{Span, raw_json, splice};

pub const PLACEHOLDER: &str = "(sensitive)";
pub const CHANGED_PLACEHOLDER: &str = "(sensitive, changed)";
pub const QUOTED_PLACEHOLDER: &str = "\"(sensitive)\"";

/// Shorter strings, such as `admin`, also occur by chance.
const MIN_COPY_CHARS: usize = 8;
/// Secrets of this many bytes are also looked for inside longer strings, such as URLs and scripts.
const EMBEDDED_BYTES: std::ops::RangeInclusive<usize> = 16..=512;

pub fn holds_placeholder(json: &str) -> bool {
    json.contains(QUOTED_PLACEHOLDER)
}

/// The sensitive strings of one input, by which unmarked copies of them are found.
#[derive(Default)]
pub struct Secrets {
    exact: FxHashSet<String>,
    /// Names that reports show anyway.
    public: FxHashSet<String>,
    embedded: OnceLock<Option<AhoCorasick>>,
}

impl std::fmt::Debug for Secrets {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(PLACEHOLDER)
    }
}

impl Secrets {
    /// Takes every string in `json` as sensitive.
    pub fn learn(&mut self, json: &str) {
        let strings = raw_json::string_values(json).filter_map(|span| raw_json::string(&json[span]));
        self.exact.extend(strings.filter(|text| text.chars().nth(MIN_COPY_CHARS - 1).is_some()).map(Cow::into_owned));
    }

    pub fn absorb(&mut self, other: Self) {
        self.exact.extend(other.exact);
    }

    pub fn is_empty(&self) -> bool {
        self.exact.is_empty()
    }

    /// Takes these for what identifies a resource, which is never masked as a copy.
    pub fn exempt<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) {
        for name in names {
            if name.len() >= MIN_COPY_CHARS && !self.public.contains(name) {
                self.public.insert(name.into());
            }
        }
    }

    /// Whether `text` is a secret, or holds a long one.
    pub fn is_in(&self, text: &str) -> bool {
        if self.exact.is_empty() || text.len() < MIN_COPY_CHARS {
            return false;
        }
        (self.exact.contains(text) || self.is_embedded_in(text)) && !self.public.contains(text)
    }

    fn is_embedded_in(&self, text: &str) -> bool {
        if text.len() <= *EMBEDDED_BYTES.start() {
            return false;
        }
        let finder = self.embedded.get_or_init(|| {
            let long = self.exact.iter().filter(|secret| EMBEDDED_BYTES.contains(&secret.len()));
            AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(long).ok()
        });
        // With too many secrets to search for, any text may hold one.
        finder.as_ref().is_none_or(|finder| finder.is_match(text))
    }

    /// Where the copies in `json` are.
    fn copies(&self, json: &str) -> impl Iterator<Item = Span> {
        let json = if self.is_empty() { "" } else { json };
        let is_copy = move |span: &Span| raw_json::string(&json[span.clone()]).is_some_and(|text| self.is_in(&text));
        raw_json::string_values(json).filter(is_copy)
    }

    pub fn has_copy_in(&self, json: &str) -> bool {
        self.copies(json).next().is_some()
    }

    /// `json` with each copy of a secret replaced.
    pub fn scrub<'a>(&self, json: &'a str) -> Cow<'a, str> {
        let copies: Vec<_> = self.copies(json).map(|span| (span, QUOTED_PLACEHOLDER)).collect();
        if copies.is_empty() { json.into() } else { splice(json, copies).into() }
    }

    /// Whether a line of source or of a manifest may be shown.
    pub fn allow_quoting(&self, source: &str) -> bool {
        let mut words = source.split(['"', '\'']).chain(source.split([':', ',', '{', '}', '[', ']'])).map(str::trim);
        self.exact.is_empty() || !source.contains('\\') && !self.is_in(source) && !words.any(|word| self.is_in(word))
    }
}
