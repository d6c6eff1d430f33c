//! A rule: a function, with its id, severity and documentation beside it.

use std::collections::BTreeMap;

use wildmatch::WildMatch;

use crate::bindings::poolguard::policy::types;
use crate::{Cluster, Finding, Inventory, NoSettings, Pool, Resource, Severity};

/// What a rule can see beyond the pool or resource that it is given.
pub struct Context<'a, S = NoSettings> {
    /// The policy's settings.
    pub settings: &'a S,
    /// The input's path, as the user gave it.
    pub input: &'a str,
    /// Every pool and cluster of the input.
    pub inventory: &'a Inventory,
    /// The resources of the types that the policy asked for.
    pub resources: &'a [Resource],
    clusters_by_name: BTreeMap<&'a str, Vec<&'a Cluster>>,
}

impl<'a, S> Context<'a, S> {
    pub(crate) fn new(settings: &'a S, input: &'a str, inventory: &'a Inventory, resources: &'a [Resource]) -> Self {
        let mut clusters_by_name = BTreeMap::<_, Vec<_>>::new();
        for cluster in &inventory.clusters {
            if let Some(name) = &cluster.identity.name {
                clusters_by_name.entry(name.as_str()).or_default().push(cluster);
            }
        }
        Self { settings, input, inventory, resources, clusters_by_name }
    }

    /// The cluster that `pool` runs in now, if the input holds it.
    pub fn cluster_of(&self, pool: &Pool) -> Option<&'a Cluster> {
        let wanted = &pool.before.as_ref()?.cluster;
        let named = self.clusters_by_name.get(wanted.name.as_deref()?)?;
        let holds = |cluster: &&Cluster| cluster.provider == pool.provider && cluster.identity.matches(wanted);
        named.iter().copied().find(holds)
    }
}

enum Check<S: 'static> {
    Pool(fn(&Pool, &Context<S>) -> Option<Finding>),
    Resource(&'static [&'static str], fn(&Resource, &Context<S>) -> Option<Finding>),
    Input(&'static [&'static str], fn(&Context<S>) -> Vec<Finding>),
}

/// One check, for a policy whose settings are `S`.
pub struct Rule<S: 'static = NoSettings> {
    id: &'static str,
    severity: Severity,
    summary: &'static str,
    docs: &'static str,
    one_off: bool,
    check: Check<S>,
}

impl<S> Rule<S> {
    const fn new(id: &'static str, severity: Severity, check: Check<S>) -> Self {
        Self { id, severity, summary: "", docs: "", one_off: false, check }
    }

    /// A rule that is given each pool.
    pub const fn for_pools(
        id: &'static str,
        severity: Severity,
        check: fn(&Pool, &Context<S>) -> Option<Finding>,
    ) -> Self {
        Self::new(id, severity, Check::Pool(check))
    }

    /// A rule that is given each resource of these types. `*` stands for any text.
    pub const fn for_resources(
        id: &'static str,
        severity: Severity,
        types: &'static [&'static str],
        check: fn(&Resource, &Context<S>) -> Option<Finding>,
    ) -> Self {
        Self::new(id, severity, Check::Resource(types, check))
    }

    /// A rule that is run once per input, to compare pools or resources of `types`.
    pub const fn for_inputs(
        id: &'static str,
        severity: Severity,
        types: &'static [&'static str],
        check: fn(&Context<S>) -> Vec<Finding>,
    ) -> Self {
        Self::new(id, severity, Check::Input(types, check))
    }

    /// One sentence, for `poolguard rules`.
    pub const fn summary(self, summary: &'static str) -> Self {
        Self { summary, ..self }
    }

    /// Markdown, for `poolguard explain`.
    pub const fn docs(self, docs: &'static str) -> Self {
        Self { docs, ..self }
    }

    /// Its findings are about one apply: they are never baselined, and waivers must expire.
    pub const fn one_off(self) -> Self {
        Self { one_off: true, ..self }
    }

    pub(crate) fn describe(&self) -> types::Rule {
        types::Rule {
            id: self.id.into(),
            severity: self.severity,
            summary: self.summary.into(),
            docs: self.docs.into(),
            one_off: self.one_off,
        }
    }

    pub(crate) fn inspects(&self) -> &'static [&'static str] {
        match self.check {
            Check::Pool(_) => &[],
            Check::Resource(types, _) | Check::Input(types, _) => types,
        }
    }

    pub(crate) fn run(&self, pools: &[&Pool], context: &Context<S>) -> Vec<Finding> {
        let mut findings: Vec<_> = match self.check {
            Check::Pool(check) => pools.iter().filter_map(|pool| check(pool, context)).collect(),
            Check::Resource(types, check) => {
                let patterns: Vec<_> = types.iter().map(|kind| WildMatch::new(kind)).collect();
                (context.resources.iter())
                    .filter(|resource| patterns.iter().any(|kind| kind.matches(&resource.kind)))
                    .filter_map(|resource| check(resource, context))
                    .collect()
            }
            Check::Input(_, check) => check(context),
        };
        for finding in &mut findings {
            finding.rule = self.id.into();
        }
        findings
    }
}
