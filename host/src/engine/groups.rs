//! The pools of a whole run, and of each of its clusters, for rules that look beyond one input.
//!
//! Each group is handed over once, on one of its pools. So the work stays linear, and a finding about
//! the group is made once, at a place that a waiver can cover.

use rustc_hash::FxHashMap;

use super::job::Job;
use super::pass::Pass;
use super::policy::Policy;
use super::related::Focus;
use crate::model::input::{Scope, View};
use crate::model::whole::record::{CLUSTER_POOLS, RUN_POOLS, WholePool};
use crate::model::{parallel, wit};

/// The groups that the pools of one input stand for.
#[derive(Default)]
pub struct Groups {
    masked: Vec<Group>,
    /// Set where the run has secrets. Masking a cluster's name would part its pools, and so change a verdict.
    unmasked: Option<Vec<Group>>,
}

/// A group, as a property for the pool that stands for it.
struct Group {
    resource: u32,
    path: String,
    property: (String, String),
}

struct Member {
    input: usize,
    resource: u32,
    cluster: Option<wit::ClusterRef>,
    /// Rules are muted in an excluded input, and a pool that goes has no line to point at. So those stand last.
    rank: (bool, bool),
    whole: WholePool,
}

/// One for each input.
pub fn gather(set: &[Policy], inputs: &[(&Focus, Scope)]) -> Vec<Groups> {
    if !set.iter().any(Policy::reads_run) {
        return inputs.iter().map(|_| Groups::default()).collect();
    }
    let hides = |focus: &Focus| focus.hides_from(View::Unmasked, &Job::new(focus, set, Groups::default()).resources());
    let has_secrets = inputs.iter().any(|(focus, _)| hides(focus));
    let masked = gather_in(View::Masked, set, inputs);
    let mut unmasked = if has_secrets { gather_in(View::Unmasked, set, inputs) } else { Vec::new() }.into_iter();
    masked.into_iter().map(|masked| Groups { masked, unmasked: unmasked.next() }).collect()
}

fn gather_in(view: View, set: &[Policy], inputs: &[(&Focus, Scope)]) -> Vec<Vec<Group>> {
    let mut groups: Vec<_> = inputs.iter().map(|_| Vec::new()).collect();
    let found = parallel::map(inputs.iter().enumerate().collect(), |(input, (focus, scope))| {
        // What fails here fails again when the input is checked, and is reported then.
        let job = Job { is_whole: true, ..Job::new(focus, set, Groups::default()) };
        let pass = Pass::run(&job, view, Vec::new());
        let member = |(pool, whole): (&wit::Pool, WholePool)| Member {
            input,
            resource: pool.resource_id,
            cluster: pool.after.iter().chain(&pool.before).map(|it| &it.cluster).find(|it| it.name.is_some()).cloned(),
            rank: (*scope != Scope::AllRules, pool.after.is_none()),
            whole,
        };
        pass.common.inventory.pools.iter().zip(pass.whole).map(member).collect::<Vec<_>>()
    });
    let all: Vec<_> = found.iter().flatten().collect();
    let clusters = by_cluster(&all).into_iter().map(|members| (CLUSTER_POOLS, members));
    for (name, members) in clusters.chain([(RUN_POOLS, all)]) {
        let Some(first) = members.iter().min_by_key(|member| member.rank) else { continue };
        let pools: Vec<_> = members.iter().map(|member| &member.whole).collect();
        let property = (name.into(), serde_json::to_string(&pools).expect("they have only text keys"));
        groups[first.input].push(Group { resource: first.resource, path: first.whole.paths.pool.clone(), property });
    }
    groups
}

/// Pools that name no cluster are one group. A region or an account parts clusters of one name, if all their pools
/// give it: a pool that does not could be in either.
fn by_cluster<'a>(all: &[&'a Member]) -> Vec<Vec<&'a Member>> {
    let mut all_give = FxHashMap::default();
    for cluster in all.iter().filter_map(|member| member.cluster.as_ref()) {
        let (region, account) = all_give.entry(&cluster.name).or_insert((true, true));
        *region &= cluster.region.is_some();
        *account &= cluster.account.is_some();
    }
    let (mut positions, mut groups) = (FxHashMap::default(), Vec::<Vec<_>>::new());
    for member in all {
        let key = member.cluster.as_ref().map(|wit::ClusterRef { name, region, account }| {
            let (by_region, by_account) = all_give[&name];
            (name, region.as_ref().filter(|_| by_region), account.as_ref().filter(|_| by_account))
        });
        let position = *positions.entry(key).or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(*member);
    }
    groups
}

impl Groups {
    /// Whether the secrets of any input may change what rules are given with this one.
    pub fn may_hide_secrets(&self) -> bool {
        self.unmasked.as_ref().is_some_and(|unmasked| !unmasked.is_empty() || !self.masked.is_empty())
    }

    /// Only what rules say of the masked view is ever shown.
    pub fn add_to(&self, pools: &mut [wit::Pool], view: View) {
        for group in self.unmasked.as_ref().filter(|_| view != View::Masked).unwrap_or(&self.masked) {
            group.add_to(pools);
        }
    }
}

impl Group {
    /// `pools` are sorted by resource. Masking may hide some of a resource's pools, so any other of them will do.
    fn add_to(&self, pools: &mut [wit::Pool]) {
        let start = pools.partition_point(|pool| pool.resource_id < self.resource);
        let mut of_resource = pools[start..].iter().take_while(|pool| pool.resource_id == self.resource);
        let position = start + of_resource.position(|pool| pool.path == self.path).unwrap_or(0);
        if let Some(pool) = pools.get_mut(position) {
            pool.properties.push(self.property.clone());
        }
    }
}
