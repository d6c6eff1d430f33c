//! The three ways to accept a finding: a waiver in the configuration, one beside the code, and the baseline.

use std::path::PathBuf;

use chrono::NaiveDate;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::{Finding, Severity};

/// Accepts one rule's findings on some addresses.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    /// The rule's id.
    pub rule: String,
    /// A pattern of addresses. `*` stands for any text.
    pub address: String,
    /// A pattern of input files, if the waiver is not for all.
    pub input: Option<String>,
    /// Why the finding is acceptable.
    pub reason: String,
    /// The last day on which it holds, in UTC. A waiver for a one-off rule needs one.
    #[serde(default, deserialize_with = "date")]
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    pub expires: Option<NaiveDate>,
}

/// A date, quoted or not.
fn date<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<NaiveDate>, D::Error> {
    let written = match toml::Value::deserialize(deserializer)? {
        toml::Value::Datetime(date) => date.to_string(),
        toml::Value::String(date) => date,
        _ => String::new(),
    };
    parse_date(&written).map(Some).map_err(de::Error::custom)
}

pub fn parse_date(text: &str) -> Result<NaiveDate, WaiverError> {
    if text.len() != "YYYY-MM-DD".len() {
        return Err(WaiverError::BadDate);
    }
    text.parse().map_err(|_| WaiverError::BadDate)
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum WaiverError {
    #[error("the expiry is not a date of the form YYYY-MM-DD")]
    BadDate,
    #[error("this looks like an expiry, which is written `until=YYYY-MM-DD`")]
    MisspeltExpiry,
    #[error("a waiver needs a rule and a reason: `poolguard:ignore RULE [until=YYYY-MM-DD] REASON`")]
    Incomplete,
    #[error("its `reason` is empty")]
    NoReason,
    #[error("`{0}` is about one apply, so its waiver needs an expiry (`expires = DATE`, or inline `until=DATE`)")]
    NeedsExpiry(String),
    #[error(transparent)]
    UnknownRule(#[from] super::policy::UnknownRule),
}

/// A waiver that is written in an input, beside what it waives.
#[derive(Debug)]
pub struct Comment {
    pub file: String,
    pub line: usize,
    pub offset: usize,
    pub waiver: Result<InlineWaiver, WaiverError>,
}

#[derive(Debug, PartialEq)]
pub struct InlineWaiver {
    pub rules: Vec<String>,
    pub until: Option<NaiveDate>,
    pub reason: String,
}

/// The findings that were known when the baseline was written.
pub struct Baseline {
    pub path: PathBuf,
    /// One severity for each time that the finding was listed.
    pub findings: FxHashMap<KnownFinding, Vec<Severity>>,
}

/// What a baseline knows a finding by. It has no line, so it survives edits around the finding.
#[derive(Clone, Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KnownFinding {
    /// Relative to the baseline file.
    pub input: String,
    address: String,
    rule: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    key: String,
}

impl KnownFinding {
    pub fn of(finding: &Finding, input: String) -> Self {
        Self { input, address: finding.address.clone(), rule: finding.rule.clone(), key: finding.key.clone() }
    }
}
