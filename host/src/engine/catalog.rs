//! Every rule of every policy, with what bundles and the configuration say about it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::policy::Policy;
use crate::bundle::Bundle;
use crate::{Config, Error, Level, Severity, suggest};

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

/// A cloud or a controller whose pools a policy can find.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Provider {
    /// Its name.
    pub name: String,
    /// Its resource types. `*` stands for any text.
    pub types: Vec<String>,
    /// How it behaves.
    pub summary: String,
}

impl Provider {
    pub(super) fn of(policy: &Policy) -> impl Iterator<Item = Self> {
        let claims = policy.description.discovers.iter().cloned();
        claims.map(|claim| Self { name: claim.provider, types: claim.types, summary: claim.summary })
    }
}

pub struct Catalog {
    pub rules: Arc<[Rule]>,
    /// The position of the rule that has an id; of several, one that is on.
    by_id: FxHashMap<String, usize>,
}

impl Catalog {
    /// Also tells each policy which of its rules run.
    pub(super) fn new(policies: &mut [Policy], bundles: &[Bundle], config: &Config) -> Result<Self, Error> {
        let manifests = || bundles.iter().filter_map(|bundle| Some((bundle, bundle.manifest.as_ref()?)));
        // Where bundles disagree, the last one that is collected wins, and that is the strictest.
        let mut defaults: Vec<_> = manifests().flat_map(|(_, manifest)| &manifest.rules).collect();
        defaults.sort();
        let mut levels: BTreeMap<_, _> = defaults.into_iter().chain(&config.rules).collect();
        let mut locks = BTreeMap::<&String, Vec<Option<Level>>>::new();
        for (_, manifest) in manifests() {
            manifest.locked.iter().for_each(|id| locks.entry(id).or_default().push(manifest.rules.get(id).copied()));
        }
        levels.retain(|id, _| !locks.contains_key(id));
        let (mut rules, mut by_id) = (Vec::<Rule>::new(), FxHashMap::<String, usize>::default());
        let mut is_rego = Vec::new();
        for policy in policies {
            for own in &policy.description.rules {
                let severity = Severity::from(own.severity);
                let level = match locks.get(&own.id) {
                    // Of several locks the strictest holds, and one that names no level keeps the rule's own.
                    Some(asked) => asked
                        .iter()
                        .copied()
                        .max_by_key(|level| (level.map_or(Some(severity), Level::severity), level.is_none()))
                        .flatten(),
                    None => levels.get(&own.id).map(|level| **level),
                };
                let locked = locks.contains_key(&own.id);
                let rule = Rule {
                    id: own.id.clone(),
                    severity: level.and_then(Level::severity).unwrap_or(severity),
                    summary: own.summary.clone(),
                    docs: own.docs.clone(),
                    one_off: own.one_off,
                    enabled: locked || level != Some(Level::Off) && (config.builtin || !policy.is_builtin),
                    locked,
                    builtin: policy.is_builtin,
                    policy: policy.name.clone(),
                    bundle: policy.bundle.clone(),
                    is_overridden: level.is_some(),
                };
                let namesake = by_id.get(&rule.id).copied().filter(|at| rules[*at].enabled);
                match namesake {
                    // Nearly every Rego policy has `main.deny`. Both run, and each finding names its own.
                    Some(at) if is_rego[at] && policy.program.evaluates() => {}
                    Some(at) => {
                        let message =
                            format!("its rule `{}` has the id of one in policy `{}`", rule.id, rules[at].policy);
                        return Err(Error::policy(&policy.name, message));
                    }
                    None => _ = by_id.insert(rule.id.clone(), rules.len()),
                }
                policy.rules.insert(rule.id.clone(), rule.enabled.then(|| rule.clone()));
                is_rego.push(policy.program.evaluates());
                rules.push(rule);
            }
        }
        let catalog = Self { rules: rules.into(), by_id };
        for (bundle, manifest) in manifests() {
            let mut named = manifest.rules.keys().chain(&manifest.locked);
            named.try_for_each(|id| catalog.get(id).map(drop)).map_err(|fault| Error::bundle(&bundle.origin, fault))?;
        }
        config
            .rules
            .keys()
            .try_for_each(|id| catalog.get(id).map(drop))
            .map_err(|fault| Error::config(config.origin(), fault))?;
        Ok(catalog)
    }

    pub fn get(&self, id: &str) -> Result<&Rule, String> {
        let unknown =
            || format!("there is no rule `{id}`{}", suggest::did_you_mean(id, self.by_id.keys().map(String::as_str)));
        self.by_id.get(id).map(|at| &self.rules[*at]).ok_or_else(unknown)
    }

    pub fn is_on(&self, id: &str) -> bool {
        self.get(id).is_ok_and(|rule| rule.enabled)
    }

    pub fn is_locked(&self, id: &str) -> bool {
        self.get(id).is_ok_and(|rule| rule.locked)
    }

    pub fn has_locks(&self) -> bool {
        self.rules.iter().any(|rule| rule.locked)
    }

    pub fn check_waiver(&self, id: &str, expires: bool) -> Result<(), String> {
        if self.get(id)?.one_off && !expires {
            return Err(format!(
                "`{id}` is about one apply, so its waiver needs an expiry (`expires = DATE`, or inline `until=DATE`)"
            ));
        }
        Ok(())
    }
}

impl super::Engine {
    /// The rule with this id. The error suggests one that is close.
    pub fn rule(&self, id: &str) -> Result<&Rule, Error> {
        self.catalog.get(id).map_err(|fault| Error::config("explain", fault))
    }
}
