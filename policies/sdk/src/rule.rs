//! A rule: a function, with its id, severity and documentation beside it.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use wildmatch::WildMatch;

use crate::bindings::poolguard::policy::types;
use crate::finding::NOT_CHECKED;
use crate::succession::Successions;
use crate::whole::record::{CLUSTER_POOLS, RUN_POOLS, RUN_TYPE};
use crate::{Action, Cluster, Finding, Inventory, NoSettings, Pool, Resource, Severity, WholePool, dump};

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
    /// The nodes and pods of `--live`, copied once for all rules.
    pub dump: dump::Cache,
    clusters_by_name: BTreeMap<&'a str, Vec<&'a Cluster>>,
    successions: OnceCell<Successions<'a>>,
}

impl<'a, S> Context<'a, S> {
    pub(crate) fn new(settings: &'a S, input: &'a str, inventory: &'a Inventory, resources: &'a [Resource]) -> Self {
        let mut clusters_by_name = BTreeMap::<_, Vec<_>>::new();
        for cluster in &inventory.clusters {
            if let Some(name) = &cluster.identity.name {
                clusters_by_name.entry(name.as_str()).or_default().push(cluster);
            }
        }
        Self {
            settings,
            input,
            inventory,
            resources,
            dump: dump::Cache::default(),
            clusters_by_name,
            successions: OnceCell::new(),
        }
    }

    /// The pool that a new one takes over from: the input deletes just that one of its cluster, and creates no other.
    pub fn predecessor_of(&self, pool: &Pool) -> Option<&'a Pool> {
        if pool.action != Action::Create {
            return None;
        }
        self.successions.get_or_init(|| Successions::new(&self.inventory.pools)).predecessor(pool)
    }

    /// The cluster that `pool` runs in now, if the input holds it.
    pub fn cluster_of(&self, pool: &Pool) -> Option<&'a Cluster> {
        let wanted = &pool.before.as_ref()?.cluster;
        let named = self.clusters_by_name.get(wanted.name.as_deref()?)?;
        let holds = |cluster: &&Cluster| cluster.provider == pool.provider && cluster.identity.matches(wanted);
        named.iter().copied().find(holds)
    }
}

/// A finding with the pools that it is about, which may be at other addresses.
pub struct PoolsFinding<'a> {
    /// What is reported.
    pub finding: Finding,
    /// The pools on which it can take the place of other findings. See [`Rule::replaced_by`].
    pub pools: Vec<&'a Pool>,
}

/// Is given the pool that stands for a group, and all the pools of that group.
type GroupCheck<S> = fn(&Pool, &[WholePool], &Context<S>) -> Option<Finding>;

enum Check<S: 'static> {
    Pool(fn(&Pool, &Context<S>) -> Option<Finding>),
    AcrossPools(for<'a> fn(&Context<'a, S>) -> Vec<PoolsFinding<'a>>),
    Resource(&'static [&'static str], fn(&Resource, &Context<S>) -> Option<Finding>),
    Input(&'static [&'static str], fn(&Context<S>) -> Vec<Finding>),
    /// With how to read the group. A policy with no such rule then lacks that code.
    Group(fn(&Pool) -> Option<Vec<WholePool>>, GroupCheck<S>),
}

/// One check, for a policy whose settings are `S`.
pub struct Rule<S: 'static = NoSettings> {
    pub(crate) id: &'static str,
    pub(crate) severity: Severity,
    summary: &'static str,
    docs: &'static str,
    one_off: bool,
    check: Check<S>,
    pub(crate) replaced_by: &'static [&'static str],
    pub(crate) steps_aside: fn(&Pool, &str) -> bool,
    pub(crate) replaces_pool_rules: bool,
    pub(crate) caused_by: &'static [&'static str],
    pub(crate) is_removed_by: fn(&Pool, &Context<S>, &str) -> bool,
}

impl<S> Rule<S> {
    const fn new(id: &'static str, severity: Severity, check: Check<S>) -> Self {
        Self {
            id,
            severity,
            summary: "",
            docs: "",
            one_off: false,
            check,
            replaced_by: &[],
            steps_aside: |_, _| true,
            replaces_pool_rules: false,
            caused_by: &[],
            is_removed_by: |_, _, _| true,
        }
    }

    /// A rule that is given each pool.
    pub const fn for_pools(
        id: &'static str,
        severity: Severity,
        check: fn(&Pool, &Context<S>) -> Option<Finding>,
    ) -> Self {
        Self::new(id, severity, Check::Pool(check))
    }

    /// A rule that is run once per input, and says which pools each finding is about. So a finding
    /// at one address can take the place of findings at others.
    pub const fn across_pools(
        id: &'static str,
        severity: Severity,
        check: for<'a> fn(&Context<'a, S>) -> Vec<PoolsFinding<'a>>,
    ) -> Self {
        Self::new(id, severity, Check::AcrossPools(check))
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

    /// A rule that is run once for each cluster, with all its pools in any input of the run.
    ///
    /// It is also given one of those to report on. The pools that name no cluster are one group.
    pub const fn for_clusters(id: &'static str, severity: Severity, check: GroupCheck<S>) -> Self {
        Self::new(id, severity, Check::Group(|pool| pool.parsed_property(CLUSTER_POOLS), check))
    }

    /// Like [`for_clusters`](Self::for_clusters), once for all the pools of the run.
    pub const fn for_runs(id: &'static str, severity: Severity, check: GroupCheck<S>) -> Self {
        Self::new(id, severity, Check::Group(|pool| pool.parsed_property(RUN_POOLS), check))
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

    /// Names the rules of this policy that take the place of this [`for_pools`](Self::for_pools) rule.
    ///
    /// Its finding is dropped where one of them has a warning or an error about the same pool, and
    /// only while that rule is on. A note takes the place of nothing.
    pub const fn replaced_by(self, rules: &'static [&'static str]) -> Self {
        Self { replaced_by: rules, ..self }
    }

    /// Like [`replaced_by`](Self::replaced_by), but only where `condition` holds of the pool and the other rule's id.
    pub const fn replaced_by_if(self, rules: &'static [&'static str], condition: fn(&Pool, &str) -> bool) -> Self {
        Self { replaced_by: rules, steps_aside: condition, ..self }
    }

    /// Has this [`across_pools`](Self::across_pools) rule take the place of every
    /// [`for_pools`](Self::for_pools) rule, as if each named it in [`replaced_by`](Self::replaced_by).
    pub const fn replaces_pool_rules(self) -> Self {
        Self { replaces_pool_rules: true, ..self }
    }

    /// Names the rules of this policy whose help removes this rule's finding too, best first.
    ///
    /// Where one has a warning or an error about the same pool, and `condition` holds of the pool and that rule's
    /// id, both findings stand, and reports list this one as a consequence.
    pub const fn caused_by(
        self,
        rules: &'static [&'static str],
        condition: fn(&Pool, &Context<S>, &str) -> bool,
    ) -> Self {
        Self { caused_by: rules, is_removed_by: condition, ..self }
    }

    pub(crate) fn is_for_pools(&self) -> bool {
        matches!(self.check, Check::Pool(_))
    }

    pub(crate) fn is_across_pools(&self) -> bool {
        matches!(self.check, Check::AcrossPools(_))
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
            Check::Pool(_) | Check::AcrossPools(_) => &[],
            Check::Group(..) => &[RUN_TYPE],
            Check::Resource(types, _) | Check::Input(types, _) => types,
        }
    }

    pub(crate) fn run<'a>(&self, pools: &[&'a Pool], context: &Context<'a, S>) -> Vec<PoolsFinding<'a>> {
        let without_pools = |finding| PoolsFinding { finding, pools: Vec::new() };
        let mut findings = Vec::new();
        match self.check {
            Check::Pool(check) => {
                for &pool in pools {
                    if let Some(finding) = check(pool, context) {
                        findings.push(PoolsFinding { finding, pools: vec![pool] });
                    }
                }
            }
            Check::AcrossPools(check) => findings = check(context),
            Check::Resource(types, check) => {
                let patterns: Vec<_> = types.iter().map(|kind| WildMatch::new(kind)).collect();
                for resource in context.resources {
                    if patterns.iter().any(|kind| kind.matches(&resource.kind))
                        && let Some(finding) = check(resource, context)
                    {
                        findings.push(without_pools(finding));
                    }
                }
            }
            Check::Group(group_of, check) => {
                for pool in &context.inventory.pools {
                    if let Some(group) = group_of(pool) {
                        findings.extend(check(pool, &group, context).map(without_pools));
                    }
                }
            }
            Check::Input(_, check) => findings = check(context).into_iter().map(without_pools).collect(),
        }
        for found in &mut findings {
            if found.finding.rule != NOT_CHECKED {
                found.finding.rule = self.id.into();
            }
        }
        findings
    }
}
