//! Every rule of every policy, with what bundles and the user have chosen for it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::policy::Policy;
use crate::model::choices::Choices;
use crate::model::policy::{BundleChoices, UnknownRule};
use crate::model::waiver::WaiverError;
use crate::model::{Error, Level, NOT_CHECKED, Rule, Severity, suggest, wit};

pub struct Catalog {
    pub rules: Arc<[Rule]>,
    pub has_locks: bool,
    /// The position of the rule that has an id; of several, one that is on.
    by_id: FxHashMap<String, usize>,
}

impl Catalog {
    /// Also tells each policy which of its rules run.
    pub fn new(policies: &mut [Policy], bundles: &[BundleChoices], choices: &Choices) -> Result<Self, Error> {
        let (mut rules, mut by_id) = (Vec::<Rule>::new(), FxHashMap::<String, usize>::default());
        let mut is_script = Vec::new();
        for policy in policies {
            for declared in &policy.description.rules {
                let rule = configure(declared, policy, bundles, choices);
                match by_id.get(&rule.id).filter(|at| rules[**at].enabled) {
                    // Scripts name their rules by convention, so many have the same. Each finding names its own.
                    Some(at) if is_script[*at] && policy.program.evaluates() => {}
                    Some(at) => {
                        let other = &rules[*at].policy;
                        let message = format!("its rule `{}` has the id of one in policy `{other}`", rule.id);
                        return Err(Error::policy(&policy.name, message));
                    }
                    None => _ = by_id.insert(rule.id.clone(), rules.len()),
                }
                policy.rules.insert(rule.id.clone(), rule.clone());
                is_script.push(policy.program.evaluates());
                rules.push(rule);
            }
        }
        let catalog = Self { has_locks: rules.iter().any(|rule| rule.locked), rules: rules.into(), by_id };
        for bundle in bundles {
            for id in bundle.levels.keys().chain(&bundle.locked) {
                catalog.get(id).map_err(|unknown| Error::bundle(&bundle.origin, unknown))?;
            }
        }
        for id in choices.levels.keys() {
            catalog.get(id).map_err(|unknown| Error::config(&choices.origin, unknown))?;
        }
        Ok(catalog)
    }

    pub fn get(&self, id: &str) -> Result<&Rule, UnknownRule> {
        match self.by_id.get(id) {
            Some(at) => Ok(&self.rules[*at]),
            None => {
                let suggestion = suggest::did_you_mean(id, self.by_id.keys().map(String::as_str));
                Err(UnknownRule { id: id.into(), suggestion })
            }
        }
    }

    pub fn is_on(&self, id: &str) -> bool {
        id == NOT_CHECKED || self.get(id).is_ok_and(|rule| rule.enabled)
    }

    /// What is not checked may hide a finding of any rule, so any lock holds for it.
    pub fn is_locked(&self, id: &str) -> bool {
        if id == NOT_CHECKED { self.has_locks } else { self.get(id).is_ok_and(|rule| rule.locked) }
    }

    pub fn check_waiver(&self, id: &str, expires: bool) -> Result<(), WaiverError> {
        if id != NOT_CHECKED && self.get(id)?.one_off && !expires {
            return Err(WaiverError::NeedsExpiry(id.into()));
        }
        Ok(())
    }
}

fn configure(declared: &wit::Rule, policy: &Policy, bundles: &[BundleChoices], choices: &Choices) -> Rule {
    let own = Severity::from(declared.severity);
    let locks = bundles.iter().filter(|bundle| bundle.locked.contains(&declared.id));
    let locked_at: Vec<_> = locks.map(|bundle| bundle.levels.get(&declared.id).copied()).collect();
    let locked = !locked_at.is_empty();
    let level = if locked {
        strictest_lock(&locked_at, own)
    } else {
        let strictest_default = bundles.iter().filter_map(|bundle| bundle.levels.get(&declared.id)).max();
        choices.levels.get(&declared.id).or(strictest_default).copied()
    };
    let is_off = level == Some(Level::Off) || policy.is_builtin && !choices.runs_builtin_rules;
    Rule {
        id: declared.id.clone(),
        severity: level.and_then(Level::severity).unwrap_or(own),
        summary: declared.summary.clone(),
        docs: declared.docs.clone(),
        one_off: declared.one_off,
        enabled: locked || !is_off,
        locked,
        builtin: policy.is_builtin,
        policy: policy.name.clone(),
        bundle: policy.bundle.clone(),
        is_overridden: level.is_some(),
    }
}

/// A lock that names no level keeps the rule's `own` severity, and lets a finding raise it.
fn strictest_lock(levels: &[Option<Level>], own: Severity) -> Option<Level> {
    let strictness = |level: &&Option<Level>| match level {
        Some(level) => (level.severity(), false),
        None => (Some(own), true),
    };
    *levels.iter().max_by_key(strictness)?
}

#[cfg(test)]
mod tests;
