//! From shipped policies and settings to configured policies.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::Catalog;
use super::policy::{self, Policy, builtin_files};
use crate::model::choices::{Choices, Settings};
use crate::model::pattern::Patterns;
use crate::model::policy::{ConfiguredBy, Shipment, ShippedPolicy};
use crate::model::{Error, Message, Rule, parallel, suggest};
use crate::sandbox::{Instance, Program, Sandbox, Task};

/// A policy that has no settings yet.
struct Compiled<'a> {
    shipped: &'a ShippedPolicy,
    name: String,
    program: Arc<Program>,
}

pub struct Loader<'a> {
    shipment: &'a Shipment,
    choices: &'a Choices,
    compiled: Vec<Compiled<'a>>,
}

impl<'a> Loader<'a> {
    pub fn new(sandbox: &Sandbox, shipment: &'a Shipment, choices: &'a Choices) -> Result<Self, Error> {
        let compile = |shipped: &'a ShippedPolicy| {
            let program = sandbox.load(&shipped.code).map_err(|refusal| Error::policy(&shipped.origin, refusal))?;
            let program = Arc::new(program);
            let name = match (&shipped.script, shipped.bundle) {
                (Some(script), _) => script.name().into(),
                // Asking the built-in policy would cost every run one more instance.
                (None, None) => shipped.origin.clone(),
                (None, Some(_)) => {
                    let task = Task { limits: &choices.limits, input_bytes: 0, imports: None };
                    Instance::new(&program, task).name().map_err(|failure| Error::policy(&shipped.origin, failure))?
                }
            };
            Ok(Compiled { shipped, name, program })
        };
        let compiled = parallel::map_if(shipment.policies.len() > 2, shipment.policies.iter().collect(), compile);
        Ok(Self { shipment, choices, compiled: compiled.into_iter().collect::<Result<_, Error>>()? })
    }

    /// Every policy, with the user's settings over those of the bundles.
    pub fn configure_for_user(&self, notices: &mut Vec<Message>) -> Result<(Vec<Policy>, Catalog), Error> {
        let mut settings = Settings::new();
        let of_bundles = self.shipment.bundles.iter().map(|bundle| (&bundle.origin, &bundle.settings));
        for (origin, given) in of_bundles.chain([(&self.choices.origin, &self.choices.settings)]) {
            for (name, values) in given {
                let names = || self.compiled.iter().map(|policy| policy.name.as_str());
                if !names().any(|known| known == name) {
                    let suggestion = suggest::did_you_mean(name, names());
                    return Err(Error::config(
                        origin,
                        format!("`[settings.{name}]` names no loaded policy{suggestion}"),
                    ));
                }
                settings.entry(name.clone()).or_default().extend(values.clone());
            }
        }
        let mut all = Vec::new();
        for compiled in &self.compiled {
            all.push(self.configure(compiled, &settings, ConfiguredBy::User, notices)?);
        }
        let catalog = Catalog::new(&mut all, &self.shipment.bundles, self.choices)?;
        for (compiled, policy) in self.compiled.iter().zip(&all).filter(|(_, policy)| !policy.is_builtin) {
            for kind in policy.description.discovers.iter().flat_map(|claim| &claim.types) {
                policy::discoverer(&all, kind).map_err(|clash| Error::policy(&compiled.shipped.origin, clash))?;
            }
        }
        Ok((all, catalog))
    }

    pub fn configure_locked_sets(&self, catalog: &Catalog) -> Result<Vec<Vec<Policy>>, Error> {
        let mut sets = Vec::new();
        for (position, bundle) in self.shipment.bundles.iter().enumerate() {
            if !bundle.locked.is_empty() {
                sets.push(self.locked_set(position, catalog)?);
            }
        }
        // With nothing from outside the bundle, the user's set already is the locked one.
        if self.shipment.bundles.len() == 1 && self.choices.settings.is_empty() && !self.shipment.has_user_data {
            sets.clear();
        }
        Ok(sets)
    }

    /// A bundle's locked rules, with nothing but the bundle's own settings, data and discoverers.
    fn locked_set(&self, position: usize, catalog: &Catalog) -> Result<Vec<Policy>, Error> {
        let bundle = &self.shipment.bundles[position];
        let mut all = Vec::new();
        for compiled in self.compiled.iter().filter(|policy| policy.shipped.bundle.is_none_or(|at| at == position)) {
            let mut policy = self.configure(compiled, &bundle.settings, ConfiguredBy::Bundle, &mut Vec::new())?;
            for rule in catalog.rules.iter().filter(|rule| rule.policy == policy.name) {
                let enabled = bundle.locked.contains(&rule.id);
                policy.rules.insert(rule.id.clone(), Rule { enabled, ..rule.clone() });
            }
            all.push(policy);
        }
        for id in &bundle.locked {
            if !all.iter().flat_map(|policy| &policy.description.rules).any(|rule| rule.id == *id) {
                let message = format!("it locks `{id}`, which is neither its own rule nor built in");
                return Err(Error::bundle(&bundle.origin, message));
            }
        }
        Ok(all)
    }

    fn configure(
        &self,
        Compiled { shipped, name, program }: &Compiled,
        settings: &Settings,
        by: ConfiguredBy,
        notices: &mut Vec<Message>,
    ) -> Result<Policy, Error> {
        let own = settings.get(name).cloned().unwrap_or_default();
        let settings = match &shipped.script {
            Some(script) => script.settings(own, by),
            None => Value::Object(own),
        };
        let text = settings.to_string();
        let files = if shipped.bundle.is_none() { builtin_files() } else { Arc::clone(&shipped.files) };
        let input_bytes = text.len() + files.iter().map(|file| file.text.len()).sum::<usize>();
        let mut instance = Instance::new(program, Task { limits: &self.choices.limits, input_bytes, imports: None });
        let mut description = instance
            .init(&text, &files)
            .map_err(|failure| Error::policy(&shipped.origin, suggest::among_listed(&failure.to_string())))?;
        let related_types = instance.related_types().map_err(|failure| Error::policy(&shipped.origin, failure))?;
        if let Some(script) = &shipped.script {
            notices.extend(script.choose_rules(&mut description.rules)?);
        } else if description.rules.is_empty() && description.discovers.is_empty() {
            return Err(Error::policy(&shipped.origin, "it has no rule and no provider"));
        }
        Ok(Policy {
            name: name.clone(),
            bundle: shipped.bundle.and_then(|at| self.shipment.bundles[at].label.clone()),
            is_builtin: shipped.bundle.is_none(),
            program: Arc::clone(program),
            limits: self.choices.limits,
            settings: text,
            files,
            claims: Patterns::new(description.discovers.iter().flat_map(|claim| &claim.types)),
            inspects: Patterns::new(&description.inspects),
            description,
            related_types,
            ready: vec![instance].into(),
            ready_with_profiles: Vec::new().into(),
            is_interpreter: shipped.script.is_some(),
            rules: FxHashMap::default(),
        })
    }
}
