//! Hides sensitive values before any component sees them.

mod manifest;
mod marks;
mod plan;

use std::borrow::Cow;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use rustc_hash::FxHashSet;

pub use manifest::mask_secret_object;
pub use marks::may_mark;
pub use plan::PlanMask;

use crate::{raw_json, text};

const PLACEHOLDER: &str = "(sensitive)";
const CHANGED_PLACEHOLDER: &str = "(sensitive, changed)";
const QUOTED_PLACEHOLDER: &str = "\"(sensitive)\"";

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
    embedded: OnceLock<Option<AhoCorasick>>,
}

impl std::fmt::Debug for Secrets {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(PLACEHOLDER)
    }
}

impl Secrets {
    /// Takes every string in `json` as sensitive.
    fn learn(&mut self, json: &str) {
        let strings = raw_json::string_values(json).filter_map(|span| raw_json::string(&json[span]));
        self.exact.extend(strings.filter(|text| text.chars().nth(MIN_COPY_CHARS - 1).is_some()).map(Cow::into_owned));
    }

    pub fn absorb(&mut self, other: Self) {
        self.exact.extend(other.exact);
    }

    /// Whether `text` is a secret, or holds a long one.
    pub fn is_in(&self, text: &str) -> bool {
        let embedded = || {
            let long = self.exact.iter().filter(|secret| EMBEDDED_BYTES.contains(&secret.len()));
            AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(long).ok()
        };
        !self.exact.is_empty()
            && text.len() >= MIN_COPY_CHARS
            && (self.exact.contains(text)
                || text.len() > *EMBEDDED_BYTES.start()
                    && self.embedded.get_or_init(embedded).as_ref().is_none_or(|long| long.is_match(text)))
    }

    /// `json` with each copy of a secret replaced.
    pub fn scrub<'a>(&self, json: &'a str) -> Cow<'a, str> {
        if self.exact.is_empty() {
            return json.into();
        }
        let is_copy = |span: &text::Span| raw_json::string(&json[span.clone()]).is_some_and(|text| self.is_in(&text));
        let copies: Vec<_> =
            raw_json::string_values(json).filter(is_copy).map(|span| (span, QUOTED_PLACEHOLDER)).collect();
        if copies.is_empty() { json.into() } else { text::splice(json, copies).into() }
    }

    /// Whether a line of source or of a manifest may be shown.
    pub fn allow_quoting(&self, source: &str) -> bool {
        let mut words = source.split(['"', '\'']).chain(source.split([':', ',', '{', '}', '[', ']'])).map(str::trim);
        self.exact.is_empty() || !source.contains('\\') && !self.is_in(source) && !words.any(|word| self.is_in(word))
    }
}
