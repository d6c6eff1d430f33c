//! The result of a check.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FailOn, Impacts, Pool, Rule, WholePool, wit};

/// The id under which users waive or baseline what has to be rendered or installed before it can be checked.
pub const NOT_CHECKED: &str = "not-checked";

/// Everything that a check found, in a deterministic order. It serialises as `--format json`.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
#[schemars(
    title = "poolguard report",
    description = "What `poolguard check --format json` prints. It only gains keys."
)]
pub struct Report {
    version: u32,
    /// The verdict.
    pub status: Status,
    /// The findings that stand.
    pub findings: Vec<Finding>,
    /// The findings that a waiver or the baseline accepts.
    pub waived: Vec<Waived>,
    /// What could not be checked.
    pub errors: Vec<Message>,
    /// Partial plans, and waivers that are expired or unused.
    pub notices: Vec<Message>,
    /// What a search passed over, and users might not expect it to.
    pub skipped: Vec<Message>,
    /// The totals.
    pub summary: Summary,
    /// What the change does to the nodes.
    pub impact: Impacts,
    /// The inputs that were read.
    #[serde(skip)]
    pub inputs: Vec<String>,
    /// Every pool that was found.
    #[serde(skip)]
    pub pools: Vec<Pool>,
    /// All that is known of each, in the same order. Only [`Engine::pools`](crate::Engine::pools) fills it.
    #[serde(skip)]
    pub whole_pools: Vec<WholePool>,
    /// The resources that look like pools, but that no policy can read.
    #[serde(skip)]
    pub unrecognised: Vec<Message>,
    /// The debug lines of policies.
    #[serde(skip)]
    pub debug: Vec<Message>,
    #[serde(skip)]
    pub(crate) rules: Arc<[Rule]>,
    /// The findings that stand, but that `findings` holds as one note or `errors` as messages.
    #[serde(skip)]
    pub(crate) reworded: Vec<Finding>,
    /// The inputs that have no name by which a baseline could know them again.
    #[serde(skip)]
    pub(crate) unnamed: Vec<String>,
}

/// The verdict of a check. Its number is the CLI's exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Everything was checked, and no finding reaches `fail_on`.
    Passed = 0,
    /// A finding reaches `fail_on`.
    Failed = 1,
    /// Something could not be checked.
    Incomplete = 2,
}

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing, or could not be decided.
    Note,
    /// A later apply will do harm, or this one may.
    Warning,
    /// This apply does harm, or is refused.
    Error,
}

/// What one rule says about one resource. Its texts come from inputs and policies: see
/// [`escape`](crate::escape).
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's id.
    pub rule: String,
    /// How much it matters.
    pub severity: Severity,
    /// The resource's address. Empty for a whole document.
    pub address: String,
    /// What is wrong.
    pub message: String,
    /// What to do about it. It may be empty.
    pub help: String,
    /// The input that it was found in.
    pub input: String,
    /// Where to edit. Absent where no file at hand holds the resource.
    pub location: Option<Location>,
    /// The path of the flagged attribute.
    pub attribute: Option<String>,
    /// The name of the rule's policy.
    pub policy: String,
    /// The name and version of the policy's bundle.
    pub bundle: Option<String>,
    /// It is about this apply, not standing configuration.
    pub one_off: bool,
    /// A bundle keeps it from being silenced.
    pub locked: bool,
    /// The rule offers an edit, which [`Engine::fix`](crate::Engine::fix) makes where that is safe.
    pub has_fix: bool,
    /// The position, in the report's `findings`, of the one whose help removes this one too. That one has none itself.
    pub caused_by: Option<usize>,
    /// Tells apart one rule's findings on one address.
    #[serde(skip)]
    pub(crate) key: String,
    #[serde(skip)]
    pub(crate) is_builtin: bool,
    /// It is in a file that `fix` may write to.
    #[serde(skip)]
    pub(crate) is_editable: bool,
    /// It is the one note for all the checks that only its input's source could decide. `rule` is the first one's.
    #[serde(rename = "undecided")]
    pub(crate) is_summary: bool,
}

/// A place in a file that users edit.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Location {
    /// The path, with `/` between its parts.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// The text that starts there, as far as it is safe to show.
    #[serde(skip)]
    pub(crate) quote: Option<String>,
}

/// A finding that is accepted.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Waived {
    /// The finding.
    #[serde(flatten)]
    pub finding: Finding,
    /// Where the waiver is written.
    pub waived_by: String,
    /// The waiver's reason.
    pub reason: String,
}

/// A remark about a file.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Message {
    /// The file.
    pub input: String,
    /// The remark.
    pub message: String,
    /// `not-checked`, for an error that a waiver or the baseline can accept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<&'static str>,
    /// Whose fault it is, if it is an error.
    #[serde(skip)]
    pub blame: Blame,
}

/// What has to change for an error to go away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Blame {
    /// The input.
    Input,
    /// A waiver that is written in it.
    Waiver,
    /// A policy.
    Policy,
}

/// The totals of a report. Those of findings leave out the waived ones.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Summary {
    /// Files that were read.
    pub inputs: usize,
    /// Pools in them.
    pub pools: usize,
    /// Findings that are errors.
    pub errors: usize,
    /// Findings that are warnings.
    pub warnings: usize,
    /// Findings that are notes.
    pub notes: usize,
    /// Findings that are waived or baselined.
    pub waived: usize,
    /// Findings that fail the check.
    pub failing: usize,
    #[serde(skip)]
    fail_on: Option<FailOn>,
}

impl Report {
    pub(crate) fn new(rules: Arc<[Rule]>, notices: Vec<Message>) -> Self {
        Self {
            version: 1,
            status: Status::Incomplete,
            findings: Vec::new(),
            waived: Vec::new(),
            errors: Vec::new(),
            notices,
            skipped: Vec::new(),
            summary: Summary::default(),
            impact: Impacts::default(),
            inputs: Vec::new(),
            pools: Vec::new(),
            whole_pools: Vec::new(),
            unrecognised: Vec::new(),
            debug: Vec::new(),
            rules,
            reworded: Vec::new(),
            unnamed: Vec::new(),
        }
    }

    /// The report of a check that could not start.
    pub fn not_started(cause: impl ToString) -> Self {
        Self { errors: vec![Message::new("poolguard", cause)], ..Self::new(Arc::new([]), Vec::new()) }
    }

    pub(crate) fn conclude(&mut self, fail_on: FailOn) {
        let count = |severity| self.findings.iter().filter(|finding| finding.severity == severity).count();
        self.summary = Summary {
            inputs: self.inputs.len(),
            pools: self.pools.len(),
            errors: count(Severity::Error),
            warnings: count(Severity::Warning),
            notes: count(Severity::Note),
            waived: self.waived.len(),
            failing: 0,
            fail_on: Some(fail_on),
        };
        self.summary.failing = self.findings.iter().filter(|finding| self.is_failed_by(finding)).count();
        self.status = match (self.errors.len(), self.summary.failing) {
            (0, 0) => Status::Passed,
            (0, _) => Status::Failed,
            _ => Status::Incomplete,
        };
    }

    /// Whether `finding` reaches `fail_on`. An error of a locked rule always does.
    pub fn is_failed_by(&self, finding: &Finding) -> bool {
        self.summary.fail_on.is_some_and(|fail_on| finding.fails(fail_on))
    }
}

impl Finding {
    pub(crate) fn fails(&self, fail_on: FailOn) -> bool {
        fail_on.includes(self.severity) || self.locked && self.severity == Severity::Error
    }

    pub(crate) fn order(&self) -> impl Ord {
        let place = self.location.as_ref().map(|location| (&location.file, location.line, location.column));
        (place, &self.address, std::cmp::Reverse(self.severity), &self.rule, &self.message)
    }

    /// The address and the message.
    pub fn headline(&self) -> String {
        if self.address.is_empty() { self.message.clone() } else { format!("{}: {}", self.address, self.message) }
    }
}

impl Message {
    pub(crate) fn new(input: impl ToString, message: impl ToString) -> Self {
        Self { input: input.to_string(), message: message.to_string(), rule: None, blame: Blame::Input }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.input, self.message)
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

impl From<wit::Severity> for Severity {
    fn from(severity: wit::Severity) -> Self {
        match severity {
            wit::Severity::Note => Self::Note,
            wit::Severity::Warning => Self::Warning,
            wit::Severity::Error => Self::Error,
        }
    }
}

pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
