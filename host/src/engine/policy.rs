//! A configured policy, and which policy is given which resource.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::Rule;
use crate::Limits;
use crate::input::Loaded;
use crate::pattern::Patterns;
use crate::sandbox::{Instance, Program, Start, wit};

pub struct Policy {
    pub name: String,
    /// Its bundle's name and version.
    pub bundle: Option<String>,
    pub is_builtin: bool,
    pub program: Arc<Program>,
    /// As `init` takes them.
    pub settings: String,
    pub files: Arc<[wit::File]>,
    /// The instance that gave the description, until the first input takes it.
    pub unused: Mutex<Option<Instance>>,
    pub description: wit::Description,
    pub claims: Patterns,
    pub inspects: Patterns,
    /// By id. A rule that is off in this set is `None`.
    pub rules: FxHashMap<String, Option<Rule>>,
}

impl Policy {
    pub fn checks(&self) -> bool {
        self.rules.values().any(Option::is_some)
    }

    /// A fresh, initialised instance.
    pub fn start(&self, limits: &Limits, input: Option<&Loaded>) -> Result<Instance, String> {
        let plan = input.and_then(Loaded::plan).cloned();
        let given = input.map_or(0, Loaded::size) + self.settings.len();
        let start = Start { limits, input_bytes: given, plan };
        if let Some(unused) = self.unused.lock().ok().and_then(|mut unused| unused.take()) {
            return Ok(unused.assigned(start));
        }
        let mut instance = Instance::new(&self.program, start);
        instance.init(&self.settings, &self.files)?;
        Ok(instance)
    }

    pub fn failed(&self, cause: &str) -> String {
        format!("policy `{}` failed: {cause}", self.name)
    }
}

/// Policies that run together, the built-in one first.
pub struct Policies {
    pub all: Vec<Policy>,
}

/// The positions of the policies that are given one type of resource.
pub struct Route {
    pub discoverer: Option<usize>,
    pub inspectors: Vec<usize>,
}

impl Policies {
    pub fn route(&self, kind: &str) -> Result<Route, String> {
        let positions = |wants: &dyn Fn(&Policy) -> bool| {
            (0..self.all.len()).filter(|at| wants(&self.all[*at])).collect::<Vec<_>>()
        };
        let mut claimants = positions(&|policy| policy.claims.matches(kind));
        if claimants.len() > 1 {
            claimants.retain(|at| !self.all[*at].is_builtin);
        }
        if let [first, second, ..] = claimants[..] {
            let (first, second) = (&self.all[first].name, &self.all[second].name);
            return Err(format!("policies `{first}` and `{second}` both claim the type `{kind}`"));
        }
        Ok(Route {
            discoverer: claimants.pop(),
            inspectors: positions(&|policy| policy.inspects.matches(kind) && policy.checks()),
        })
    }

    pub fn wants(&self, kind: &str) -> bool {
        self.all.iter().any(|policy| policy.claims.matches(kind) || policy.inspects.matches(kind))
    }

    pub fn wants_documents(&self) -> bool {
        self.all.iter().any(|policy| policy.description.wants_documents)
    }
}
