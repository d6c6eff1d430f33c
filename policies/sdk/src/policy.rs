//! A policy: a name, typed settings, rules and providers.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use wildmatch::WildMatch;

use crate::bindings::poolguard::policy::types;
use crate::ranking::{self, Assessment, Impacts};
use crate::{Context, Impact, Inventory, Origin, Pool, Resource, Rule};

/// The settings of a policy that has none.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoSettings {}

/// Adds the pools and clusters of one resource to the inventory.
pub struct Reader<'a, S = NoSettings> {
    /// The policy's settings.
    pub settings: &'a S,
    /// All the claimed objects of a manifest file, for those that refer to each other.
    pub siblings: &'a [Resource],
    /// What has been found so far.
    pub found: &'a mut Inventory,
}

/// Reads the pools of one cloud or controller, for the rules of every policy.
pub struct Provider<S: 'static = NoSettings> {
    /// Its name in the provider table.
    pub name: &'static str,
    /// The resource types that it reads. `*` stands for any text.
    pub types: &'static [&'static str],
    /// One sentence on how it behaves.
    pub summary: &'static str,
    /// Called for each resource of those types, except deposed ones.
    pub read: fn(&Resource, &mut Reader<S>),
}

impl<S> Provider<S> {
    /// Whether `resource` is of one of its types.
    pub fn claims(&self, resource: &Resource) -> bool {
        self.claims_type(&resource.kind)
    }

    /// Whether `kind` is one of its types.
    pub fn claims_type(&self, kind: &str) -> bool {
        self.types.iter().any(|own| *own == kind || own.contains('*') && WildMatch::new(own).matches(kind))
    }
}

/// What [`export!`](crate::export) turns into a component.
pub struct Policy<S: 'static = NoSettings> {
    name: &'static str,
    rules: &'static [Rule<S>],
    providers: &'static [Provider<S>],
    relations: &'static [&'static str],
    skips: fn(&Pool, &Context<S>) -> bool,
    impact: Impacts<S>,
}

impl<S> Policy<S> {
    /// `name` is where users write its settings: `[settings.NAME]`.
    pub const fn new(name: &'static str) -> Self {
        Self { name, rules: &[], providers: &[], relations: &[], skips: |_, _| false, impact: |_| Vec::new() }
    }

    /// Its rules.
    pub const fn rules(self, rules: &'static [Rule<S>]) -> Self {
        Self { rules, ..self }
    }

    /// Its providers. The first one that claims a type reads it.
    pub const fn providers(self, providers: &'static [Provider<S>]) -> Self {
        Self { providers, ..self }
    }

    /// The types that it looks up with [`Resource::related`] and its like, beside those that it reads.
    pub const fn relations(self, relations: &'static [&'static str]) -> Self {
        Self { relations, ..self }
    }

    /// Keeps some pools from all its [`Rule::for_pools`] rules. To step aside for another rule,
    /// use [`Rule::replaced_by`], which holds only while that rule is on.
    pub const fn skipping(self, skips: fn(&Pool, &Context<S>) -> bool) -> Self {
        Self { skips, ..self }
    }

    /// Says what happens to the pools that change. For those that it lists, it goes before the built-in policy.
    pub const fn impact(self, impact: for<'a> fn(&Context<'a, S>) -> Vec<(&'a Pool, Impact)>) -> Self {
        Self { impact, ..self }
    }
}

/// A [`Policy`] with its settings type erased.
pub trait Exported {
    fn name(&self) -> &'static str;
    fn related_types(&self) -> &'static [&'static str];
    fn configure(&'static self, settings: &str) -> Result<Box<dyn Configured>, String>;
}

/// A policy whose settings have been checked.
pub trait Configured {
    fn describe(&self) -> types::Description;
    fn discover(&self, resources: Vec<types::Resource>) -> Result<Inventory, String>;
    fn check(&self, input: types::Input) -> Result<Assessment, String>;
}

impl<S: DeserializeOwned> Exported for Policy<S> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn related_types(&self) -> &'static [&'static str] {
        self.relations
    }

    fn configure(&'static self, settings: &str) -> Result<Box<dyn Configured>, String> {
        ranking::validate(self.rules)?;
        let json: serde_json::Value = serde_json::from_str(settings).map_err(|e| e.to_string())?;
        let settings = serde_path_to_error::deserialize(json).map_err(|error| format!("invalid settings: {error}"))?;
        Ok(Box::new(WithSettings { policy: self, settings }))
    }
}

struct WithSettings<S: 'static> {
    policy: &'static Policy<S>,
    settings: S,
}

impl<S> WithSettings<S> {
    fn read(&self, resources: &[Resource], found: &mut Inventory) {
        let mut reader = Reader { settings: &self.settings, siblings: resources, found };
        for resource in resources.iter().filter(|resource| !resource.deposed) {
            if let Some(provider) = self.policy.providers.iter().find(|p| p.claims(resource)) {
                let known = reader.found.pools.len();
                (provider.read)(resource, &mut reader);
                reader.found.pools.iter_mut().skip(known).for_each(Pool::join_dump);
            }
        }
    }
}

fn parse_all(resources: Vec<types::Resource>) -> Result<Vec<Resource>, String> {
    resources.into_iter().map(Resource::parse).collect()
}

impl<S> Configured for WithSettings<S> {
    fn describe(&self) -> types::Description {
        let owned = |types: &[&str]| types.iter().map(|&kind| kind.into()).collect::<Vec<_>>();
        let claim = |provider: &Provider<S>| types::Claim {
            provider: provider.name.into(),
            types: owned(provider.types),
            summary: provider.summary.into(),
        };
        types::Description {
            rules: self.policy.rules.iter().map(Rule::describe).collect(),
            discovers: self.policy.providers.iter().map(claim).collect(),
            inspects: self.policy.rules.iter().flat_map(|rule| owned(rule.inspects())).collect(),
            wants_documents: false,
        }
    }

    fn discover(&self, resources: Vec<types::Resource>) -> Result<Inventory, String> {
        let mut found = Inventory::EMPTY;
        if resources.iter().all(|resource| resource.origin == Origin::Plan) {
            // A plan's resources are read apart from each other, so only one is kept in memory at a time.
            for resource in resources {
                self.read(&[Resource::parse(resource)?], &mut found);
            }
        } else {
            self.read(&parse_all(resources)?, &mut found);
        }
        Ok(found)
    }

    fn check(&self, input: types::Input) -> Result<Assessment, String> {
        let resources = parse_all(input.resources)?;
        let context = Context::new(&self.settings, &input.name, &input.inventory, &resources);
        let pools = input.inventory.pools.iter();
        let pools: Vec<_> = pools.filter(|pool| !(self.policy.skips)(pool, &context)).collect();
        let assessment = ranking::run(self.policy.rules, self.policy.impact, &pools, &context);
        crate::memo::forget_input();
        Ok(assessment)
    }
}
