//! Policies as they are shipped, and their rules and providers as users see them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value};

use super::choices::Settings;
use super::{Error, Level, Message, Severity, wit};

/// Everything that an engine loads. The first policy is the built-in one.
pub struct Shipment {
    pub policies: Vec<ShippedPolicy>,
    pub bundles: Vec<BundleChoices>,
    /// The user gives policies data beside their bundles' own.
    pub has_user_data: bool,
}

/// What a bundle's author has chosen for the rules and policies.
#[derive(Default)]
pub struct BundleChoices {
    /// Its path or reference.
    pub origin: String,
    /// What findings call it.
    pub label: Option<String>,
    pub locked: Vec<String>,
    pub levels: BTreeMap<String, Level>,
    pub settings: Settings,
}

pub struct ShippedPolicy {
    /// What errors call it.
    pub origin: String,
    /// The position of its bundle. The built-in policy has none.
    pub bundle: Option<usize>,
    pub code: Code,
    pub files: Arc<[wit::File]>,
    /// Set if `code` is an interpreter, and `files` are the policy.
    pub script: Option<Box<dyn Script>>,
}

pub enum Code {
    Wasm(Vec<u8>),
    Precompiled(&'static Precompiled),
}

/// A component as native code, for a process with and without a limit on its address space.
pub struct Precompiled {
    ample: &'static [u8],
    limited: &'static [u8],
}

impl Precompiled {
    pub const IS_LINKED_AS_CODE: bool = cfg!(all(target_os = "linux", target_arch = "x86_64"));

    /// # Safety
    ///
    /// Both must be what wasmtime compiled, unchanged, since the sandbox runs them unverified.
    /// Where [`IS_LINKED_AS_CODE`](Self::IS_LINKED_AS_CODE) holds, `ample` must be in the binary's code section.
    pub const unsafe fn new(ample: &'static [u8], limited: &'static [u8]) -> Self {
        Self { ample, limited }
    }

    pub fn code(&self, is_limited: bool) -> &'static [u8] {
        if is_limited { self.limited } else { self.ample }
    }
}

/// Whose choices a policy runs with.
#[derive(Clone, Copy, PartialEq)]
pub enum ConfiguredBy {
    User,
    /// Its bundle alone, as for locked rules.
    Bundle,
}

/// A policy that an interpreter runs.
pub trait Script: Sync {
    fn name(&self) -> &str;

    /// The settings with which the interpreter describes all its rules.
    fn settings(&self, own: Map<String, Value>, by: ConfiguredBy) -> Value;

    /// Drops the rules that its `settings` keep from running.
    fn choose_rules(&self, rules: &mut Vec<wit::Rule>) -> Result<Option<Message>, Error>;
}

/// A rule, as its policy describes it and as it is configured.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Rule {
    /// What findings and waivers call it.
    pub id: String,
    /// Its configured severity, or else its own. A finding may have another.
    pub severity: Severity,
    /// One sentence.
    pub summary: String,
    /// Markdown.
    pub docs: String,
    /// Its findings are about one apply, so they are never baselined.
    pub one_off: bool,
    /// Whether it runs.
    pub enabled: bool,
    /// A bundle keeps it from being silenced.
    pub locked: bool,
    /// It is part of poolguard.
    pub builtin: bool,
    /// The name of its policy.
    pub policy: String,
    /// The name and version of its bundle.
    pub bundle: Option<String>,
    /// Whether `severity` replaces the one that a finding gives.
    #[serde(skip)]
    pub(crate) is_overridden: bool,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("there is no rule `{id}`{suggestion}")]
pub struct UnknownRule {
    pub id: String,
    pub suggestion: String,
}
