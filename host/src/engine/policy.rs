//! A configured policy: what it wants to be given, its instances, and how it can fail.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::related::Asking;
use crate::model::input::{Imports, RESERVED_TYPES, View, Wanted};
use crate::model::pattern::Patterns;
use crate::model::whole::record::{NO_PROFILES, RUN_TYPE};
use crate::model::{Cause, Limits, Rule, wit};
use crate::sandbox::{Failure, Instance, Program, Task};

/// An interpreter lists this type in `inspects` if its program may read pools.
const POOL_TYPE: &str = "poolguard/Pool";

/// The files of the built-in policy. They spare it work, and are left out where that work is wanted.
pub fn builtin_files() -> Arc<[wit::File]> {
    [wit::File { path: NO_PROFILES.into(), text: String::new() }].into()
}

pub struct Policy {
    pub name: String,
    /// Its bundle's name and version.
    pub bundle: Option<String>,
    pub is_builtin: bool,
    pub program: Arc<Program>,
    pub limits: Limits,
    /// As `init` takes them.
    pub settings: String,
    pub files: Arc<[wit::File]>,
    /// Instances that hold nothing of any input: the one that gave the description, and those that were kept.
    pub ready: Mutex<Vec<Instance>>,
    /// The same, of the built-in policy without its files.
    pub ready_with_profiles: Mutex<Vec<Instance>>,
    /// Whether it is poolguard's own interpreter, in which a script can keep nothing from one input for the next.
    pub is_interpreter: bool,
    pub description: wit::Description,
    pub related_types: Vec<String>,
    pub claims: Patterns,
    pub inspects: Patterns,
    /// By id. Whether one is enabled holds for this policy's set.
    pub rules: FxHashMap<String, Rule>,
}

/// Why policies could not check an input.
#[derive(Debug, thiserror::Error)]
pub enum CheckError {
    #[error(transparent)]
    Input(Cause),
    #[error("policies `{first}` and `{second}` both claim the type `{kind}`")]
    Clash { first: String, second: String, kind: String },
    #[error("policy `{policy}` failed: {fault}")]
    Policy { policy: String, fault: Fault },
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    Call(#[from] Failure),
    #[error("it found a pool in a resource that it was not given")]
    InventedPool,
    #[error("it reported on a resource that is not in the input")]
    InventedResource,
    #[error("it says that a finding which it did not make takes the place of another")]
    InventedReplacement,
    #[error("it refers to a finding that it did not make, or to a pool that it was not given")]
    InventedLink,
    #[error("it reported `{0}`, a rule that it did not declare")]
    UndeclaredRule(String),
    #[error("it fails on the input's secrets, and its words are withheld since they may quote one")]
    OnSecrets,
}

impl Policy {
    pub fn has_rules_to_run(&self) -> bool {
        self.rules.values().any(|rule| rule.enabled)
    }

    fn asks_for(&self, kind: &str) -> bool {
        self.description.inspects.iter().any(|name| name == kind)
    }

    /// Whether its rules are given the resources of this type.
    pub fn inspects(&self, kind: &str) -> bool {
        let is_wanted =
            if kind.starts_with(RESERVED_TYPES) { self.asks_for(kind) } else { self.inspects.matches(kind) };
        is_wanted && self.has_rules_to_run()
    }

    /// Whether it wants the pools of other inputs.
    pub fn reads_run(&self) -> bool {
        self.asks_for(RUN_TYPE)
    }

    /// Nothing tells whether a component does, so any but the built-in one is taken to.
    pub fn reads_whole_pools(&self) -> bool {
        if self.program.evaluates() {
            return self.asks_for(POOL_TYPE);
        }
        !self.is_builtin && self.has_rules_to_run()
    }

    /// The view that decides which of its rules fire. A pool can say that a number is masked, and
    /// rules allow for that. A policy that reads raw values would just miss what it looks for.
    pub fn deciding_view(&self, inspected: &[u32]) -> View {
        let reads_raw_values = self.description.wants_documents || !inspected.is_empty();
        if reads_raw_values { View::Unmasked } else { View::WithCopies }
    }

    /// An initialised instance that knows of no other input.
    pub fn start(&self, asking: Option<Asking>, is_whole: bool) -> Result<Instance, Failure> {
        let given = |asking: &Asking| asking.focus.size + asking.cluster().map_or(0, |cluster| cluster.size());
        let input_bytes = asking.as_ref().map_or(0, given) + self.settings.len();
        let imports = asking.map(|asking| Arc::new(asking) as Arc<dyn Imports>);
        let task = Task { limits: &self.limits, input_bytes, imports };
        let ready = self.ready(is_whole).pop();
        if let Some(mut ready) = ready {
            ready.assign(task);
            return Ok(ready);
        }
        let mut instance = Instance::new(&self.program, task);
        instance.init(&self.settings, if self.needs_profiles(is_whole) { &[] } else { &self.files })?;
        Ok(instance)
    }

    /// Keeps an instance for another input, since starting one costs more than most inputs do.
    pub fn keep(&self, mut instance: Instance, is_whole: bool) {
        instance.assign(Task { limits: &self.limits, input_bytes: 0, imports: None });
        self.ready(is_whole).push(instance);
    }

    fn needs_profiles(&self, is_whole: bool) -> bool {
        is_whole && self.is_builtin
    }

    fn ready(&self, is_whole: bool) -> MutexGuard<'_, Vec<Instance>> {
        let ready = if self.needs_profiles(is_whole) { &self.ready_with_profiles } else { &self.ready };
        ready.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn failed(&self, fault: impl Into<Fault>) -> CheckError {
        CheckError::Policy { policy: self.name.clone(), fault: fault.into() }
    }
}

pub fn wanted_by<'a>(policies: impl Iterator<Item = &'a Policy>) -> Wanted {
    let (mut types, mut related, mut documents) = (Vec::new(), Vec::new(), false);
    let (mut exceptions, mut only_documents) = (Vec::new(), true);
    for policy @ Policy { description, related_types, is_builtin, .. } in policies {
        let claimed = description.discovers.iter().flat_map(|claim| &claim.types);
        for kind in claimed.chain(&description.inspects) {
            match kind.strip_prefix('!') {
                // Only the built-in policy has exceptions, since another's could hide a file from a locked rule.
                Some(excepted) if *is_builtin => exceptions.push(excepted.into()),
                _ => types.push(kind.clone()),
            }
        }
        related.extend_from_slice(related_types);
        documents |= description.wants_documents;
        only_documents &= !policy.has_rules_to_run() || policy.is_interpreter && !policy.reads_whole_pools();
    }
    let mut wanted = Wanted::new(types, &related, documents).except(exceptions);
    wanted.only_documents = only_documents;
    wanted
}

/// The position of the policy that finds the pools in this type. Any other goes before the built-in one.
pub fn discoverer(policies: &[Policy], kind: &str) -> Result<Option<usize>, CheckError> {
    let mut claimants: Vec<_> = (0..policies.len()).filter(|at| policies[*at].claims.matches(kind)).collect();
    if claimants.len() > 1 {
        claimants.retain(|at| !policies[*at].is_builtin);
    }
    if let [first, second, ..] = claimants[..] {
        let [first, second] = [first, second].map(|at| policies[at].name.clone());
        return Err(CheckError::Clash { first, second, kind: kind.into() });
    }
    Ok(claimants.pop())
}
