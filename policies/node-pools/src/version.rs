//! Versions such as `1.33`, `v1.8.0` and `1.33.5-gke.1201000`.

use serde::Deserialize;

/// The numbers in a version, in order.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Version(Vec<u64>);

impl Version {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix('v').unwrap_or(text);
        if !text.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse().ok());
        Some(Self(numbers.collect()))
    }

    /// Compares only the parts that both spell out, so `1.33` is not below `1.33.5`.
    pub fn is_below(&self, other: &[u64]) -> bool {
        let shared = self.0.len().min(other.len());
        self.0[..shared] < other[..shared]
    }

    /// The 33 of `1.33.5`.
    pub fn minor(text: &str) -> Option<u64> {
        match Self::parse(text)?.0[..] {
            [1, minor, ..] => Some(minor),
            _ => None,
        }
    }

    pub fn parts(&self) -> &[u64] {
        &self.0
    }
}

impl TryFrom<String> for Version {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text).ok_or(format!("`{text}` is not a version such as \"1.8.0\""))
    }
}
