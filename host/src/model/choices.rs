//! What the user has chosen for every run of an engine.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::{self, IntoDeserializer};
use serde_json::{Map, Value};

use super::waiver::Baseline;
use super::{Severity, Waiver};

/// Each policy's settings, by its name.
pub type Settings = BTreeMap<String, Map<String, Value>>;

pub struct Choices {
    /// What messages call the place where these were written.
    pub origin: String,
    /// Patterns of inputs are relative to this.
    pub directory: PathBuf,
    pub runs_builtin_rules: bool,
    pub fail_on: FailOn,
    pub levels: BTreeMap<String, Level>,
    pub settings: Settings,
    pub waivers: Vec<Waiver>,
    pub baseline: Option<Baseline>,
    pub limits: Limits,
    /// Where compiled components are kept.
    pub cache: Option<PathBuf>,
}

/// The least severity that fails a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FailOn {
    /// Errors.
    Error,
    /// Errors and warnings.
    Warning,
    /// Any finding.
    Note,
    /// No finding, except an error of a locked rule.
    Never,
}

impl FailOn {
    pub(crate) fn includes(self, severity: Severity) -> bool {
        match self {
            Self::Error => severity == Severity::Error,
            Self::Warning => severity >= Severity::Warning,
            Self::Note => true,
            Self::Never => false,
        }
    }
}

impl std::str::FromStr for FailOn {
    type Err = de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

/// What a rule's findings count as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// The rule does not run.
    Off,
    /// Notes.
    Note,
    /// Warnings.
    Warning,
    /// Errors.
    Error,
}

impl Level {
    pub(crate) fn severity(self) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::Note => Some(Severity::Note),
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

/// What one call into a policy may use. Each MiB of input adds half a second and 32 MiB.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// Seconds of running time.
    pub timeout_seconds: u32,
    /// MiB of memory.
    pub memory_mib: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { timeout_seconds: 10, memory_mib: 256 }
    }
}
