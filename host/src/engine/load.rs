//! From bundles and settings to configured policies.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use super::Catalog;
use super::policy::{Policies, Policy};
use crate::bundle::{self, Bundle, data};
use crate::pattern::Patterns;
use crate::sandbox::{Embedded, Instance, Program, Sandbox, Start, wit};
use crate::{Config, Error, Message, parallel, suggest};

const BUILTIN: &str = "node-pools";

/// A compiled policy that has no settings yet.
struct Unit<'a> {
    name: String,
    /// What errors call it.
    origin: String,
    bundle: Option<&'a Bundle>,
    program: Arc<Program>,
    files: Arc<[wit::File]>,
    is_rego: bool,
}

/// What policies are configured with.
#[derive(Default)]
struct Terms {
    settings: BTreeMap<String, Map<String, Value>>,
    data: Map<String, Value>,
    namespaces: Vec<String>,
}

impl Terms {
    fn add_settings(&mut self, settings: &BTreeMap<String, Map<String, Value>>) {
        for (policy, settings) in settings {
            self.settings.entry(policy.clone()).or_default().extend(settings.clone());
        }
    }
}

pub fn load(sandbox: &Sandbox, config: &Config, notices: &mut Vec<Message>) -> Result<(Catalog, Vec<Policies>), Error> {
    let bundles = bundle::open_all(config, notices)?;
    let units = compile(sandbox, &bundles, config)?;
    let mut terms =
        Terms { data: data::read_all(&config.data)?, namespaces: config.namespaces.clone(), ..Terms::default() };
    let of_bundles =
        bundles.iter().filter_map(|bundle| Some((bundle.origin.clone(), &bundle.manifest.as_ref()?.settings)));
    for (origin, settings) in of_bundles.chain([(config.origin(), &config.settings)]) {
        if let Some(name) = settings.keys().find(|name| !units.iter().any(|unit| unit.name == **name)) {
            let suggestion = suggest::did_you_mean(name, units.iter().map(|unit| unit.name.as_str()));
            return Err(Error::config(origin, format!("`[settings.{name}]` names no loaded policy{suggestion}")));
        }
        terms.add_settings(settings);
    }
    let mut all = units.iter().map(|unit| unit.configure(&terms, config, notices)).collect::<Result<Vec<_>, _>>()?;
    let catalog = Catalog::new(&mut all, &bundles, config)?;
    let mut sets = vec![Policies { all }];
    for (unit, policy) in units.iter().zip(&sets[0].all).skip(1) {
        let mut claimed = policy.description.discovers.iter().flat_map(|claim| &claim.types);
        claimed
            .try_for_each(|kind| sets[0].route(kind).map(drop))
            .map_err(|clash| Error::policy(&unit.origin, clash))?;
    }
    let is_adjusted = bundles.len() > 1 || !config.settings.is_empty() || !config.data.is_empty();
    for bundle in bundles.iter().filter(|bundle| !bundle.locked().is_empty()) {
        let locked = locked_set(bundle, &units, &catalog, config)?;
        sets.extend(is_adjusted.then_some(locked));
    }
    Ok((catalog, sets))
}

/// A bundle's locked rules, with nothing but the bundle's own settings, data and discoverers.
fn locked_set(bundle: &Bundle, units: &[Unit], catalog: &Catalog, config: &Config) -> Result<Policies, Error> {
    let mut terms = Terms::default();
    bundle.manifest.iter().for_each(|manifest| terms.add_settings(&manifest.settings));
    let members = units.iter().filter(|unit| unit.bundle.is_none_or(|holder| std::ptr::eq(holder, bundle)));
    let mut all = members.map(|unit| unit.configure(&terms, config, &mut Vec::new())).collect::<Result<Vec<_>, _>>()?;
    for policy in &mut all {
        let rule =
            |id: &String| catalog.rules.iter().find(|rule| (&rule.id, &rule.policy) == (id, &policy.name)).cloned();
        let ids = policy.description.rules.iter().map(|rule| &rule.id);
        policy.rules = ids.map(|id| (id.clone(), bundle.locked().contains(id).then(|| rule(id)).flatten())).collect();
    }
    match bundle.locked().iter().find(|id| !all.iter().any(|policy| policy.rules.contains_key(*id))) {
        Some(id) => {
            Err(Error::bundle(&bundle.origin, format!("it locks `{id}`, which is neither its own rule nor built in")))
        }
        None => Ok(Policies { all }),
    }
}

fn compile<'a>(sandbox: &Sandbox, bundles: &'a [Bundle], config: &Config) -> Result<Vec<Unit<'a>>, Error> {
    let embedded = |which, name| sandbox.load_embedded(which).map(Arc::new).map_err(|cause| Error::policy(name, cause));
    let program = embedded(Embedded::NodePools, BUILTIN)?;
    let builtin = Unit {
        name: BUILTIN.into(),
        origin: BUILTIN.into(),
        bundle: None,
        program,
        files: Arc::new([]),
        is_rego: false,
    };
    let components = bundles.iter().flat_map(|bundle| bundle.components().map(move |component| (bundle, component)));
    let compiled = parallel::map(components.collect(), |(bundle, (origin, wasm))| {
        let failed = |cause| Error::policy(&origin, cause);
        let program = Arc::new(sandbox.load(wasm).map_err(failed)?);
        let name = Instance::new(&program, Start { limits: &config.limits, input_bytes: 0, plan: None })
            .name()
            .map_err(failed)?;
        Ok(Unit { name, bundle: Some(bundle), program, files: bundle.data_files()?.into(), is_rego: false, origin })
    });
    let mut units = [Ok(builtin)].into_iter().chain(compiled).collect::<Result<Vec<_>, Error>>()?;
    let mut interpreter = None;
    for bundle in bundles {
        let files = bundle.rego_files();
        if !files.is_empty() {
            let program = interpreter.take().map_or_else(|| embedded(Embedded::Rego, "rego"), Ok)?;
            let program = Arc::clone(interpreter.insert(program));
            let (name, origin) = (bundle.rego_name(), bundle.origin.clone());
            units.push(Unit { name, origin, bundle: Some(bundle), program, files: files.into(), is_rego: true });
        }
    }
    Ok(units)
}

impl Unit<'_> {
    fn configure(&self, terms: &Terms, config: &Config, notices: &mut Vec<Message>) -> Result<Policy, Error> {
        let own = terms.settings.get(&self.name).cloned().unwrap_or_default();
        let mut settings = Value::Object(own);
        if let Some(bundle) = self.bundle.filter(|_| self.is_rego) {
            let mut data = bundle.data()?;
            data::merge(&mut data, terms.data.clone());
            settings = json!({"namespaces": null, "data": data, "settings": settings});
        }
        let input_bytes = self.files.iter().map(|file| file.text.len()).sum::<usize>();
        let text = settings.to_string();
        let start = Start { limits: &config.limits, input_bytes: input_bytes + text.len(), plan: None };
        let mut instance = Instance::new(&self.program, start);
        let described = instance.init(&text, &self.files);
        let mut description =
            described.map_err(|cause| Error::policy(&self.origin, suggest::for_serde_message(&cause)))?;
        if self.is_rego {
            settings["namespaces"] = self.choose_namespaces(&mut description.rules, terms, config, notices)?.into();
        } else if description.rules.is_empty() && description.discovers.is_empty() && self.bundle.is_some() {
            return Err(Error::policy(&self.origin, "it has no rule and no provider"));
        }
        Ok(Policy {
            name: self.name.clone(),
            bundle: self.bundle.and_then(Bundle::label),
            is_builtin: self.bundle.is_none(),
            program: Arc::clone(&self.program),
            settings: settings.to_string(),
            files: Arc::clone(&self.files),
            claims: Patterns::new(description.discovers.iter().flat_map(|claim| &claim.types)),
            inspects: Patterns::new(&description.inspects),
            description,
            // Rego has been given other settings since.
            unused: (!self.is_rego).then_some(instance).into(),
            rules: FxHashMap::default(),
        })
    }

    /// Keeps the Rego rules of the packages that run, and returns those packages.
    fn choose_namespaces(
        &self,
        rules: &mut Vec<wit::Rule>,
        terms: &Terms,
        config: &Config,
        notices: &mut Vec<Message>,
    ) -> Result<Vec<String>, Error> {
        let manifest = self.bundle.and_then(|bundle| bundle.manifest.as_ref());
        let own = manifest.filter(|manifest| !manifest.namespaces.is_empty() || !manifest.locked.is_empty());
        let asked = own.map_or(&terms.namespaces, |manifest| &manifest.namespaces);
        let main = ["main".to_owned()];
        let wanted = Patterns::new(if asked.is_empty() { &main[..] } else { asked });
        let package = |rule: &wit::Rule| rule.id.rsplit_once('.').unwrap_or_default().0.to_owned();
        let packages: std::collections::BTreeSet<_> = rules.iter().map(package).collect();
        let (running, idle): (Vec<_>, Vec<_>) = packages.into_iter().partition(|package| wanted.matches(package));
        rules.retain(|rule| wanted.matches(&package(rule)));
        let choose = format!("the rules of `{}` do not run; choose packages with `--namespace`", idle.join("`, `"));
        let missing = asked.iter().find(|name| !name.contains('*') && !running.contains(name));
        match (running.is_empty() && !config.allow_idle_rego, idle.is_empty()) {
            (true, true) => {
                return Err(Error::policy(&self.origin, "no rule would run: it has no `deny`, `violation` or `warn`"));
            }
            (true, false) => return Err(Error::policy(&self.origin, format!("no rule would run: {choose}"))),
            (false, true) if running.is_empty() => {
                notices.push(Message::new(
                    &self.origin,
                    "it has no `deny`, `violation` or `warn`, so it only answers queries",
                ));
            }
            (false, false) if asked.is_empty() || missing.is_some() => notices.push(Message::new(&self.origin, choose)),
            _ => {}
        }
        Ok(running)
    }
}
