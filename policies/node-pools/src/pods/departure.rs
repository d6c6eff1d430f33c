//! Which nodes a change takes away or recycles.

use std::collections::BTreeMap;

use poolguard_sdk::dump::{self, Cache, Node};
use poolguard_sdk::in_dump::{InDump, ZONE};
use poolguard_sdk::{Action, Drain, Finding, HazardKind, Outcome, Pool, PoolsFinding, Reach, Severity};

use super::{Context, tenants};
use crate::rules::{self, pace};

/// Nodes of one pool that go for one reason.
pub struct Departure<'a> {
    /// The pool's position in the inventory.
    pub position: usize,
    pub pool: &'a Pool,
    pub in_dump: InDump,
    pub cause: Cause,
    /// The nodes that may go. It is empty where the dump does not show them.
    pub nodes: Vec<&'a Node>,
    /// How many of those go.
    pub count: usize,
    /// How many may go together, if that is known.
    pub at_once: Option<usize>,
    /// Whether all of `nodes` go together. Those that wait for a successor go when that is ready.
    pub is_all_at_once: bool,
    pub drain: Drain,
    /// False where it may turn out that none goes.
    pub certain: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// The pool is deleted or replaced.
    Deleted,
    Shrunk,
    Rolled,
}

impl Departure<'_> {
    /// Whether it is known which nodes go.
    pub fn takes_all(&self) -> bool {
        self.count == self.nodes.len()
    }

    /// Whether the dump leaves it open if a budget covers a pod that has to leave.
    pub fn may_lack_budgets(&self, cache: &Cache) -> bool {
        dump::contents().budgets.is_none() && self.nodes.iter().any(|node| tenants(cache, node).next().is_some())
    }

    pub fn ignores_budgets(&self) -> bool {
        matches!(self.drain, Drain::Forced | Drain::Skipped)
    }

    /// A finding at the edit that makes the nodes go. It is only a note if they may not.
    pub fn finding(&self, severity: Severity, message: String, help: &str) -> (usize, Finding) {
        let pool = self.pool;
        let path = match self.cause {
            Cause::Deleted => pool.replace_paths.first().unwrap_or(&pool.path).clone(),
            Cause::Shrunk if self.in_dump.lost_zones.is_empty() => pool.count.path.clone(),
            Cause::Shrunk => pool.details().zones_path,
            Cause::Rolled => pool.hazard(HazardKind::RollsNodes).map_or(&pool.path, |roll| &roll.path).clone(),
        };
        let finding = if self.certain {
            pool.finding(message).severity(severity)
        } else {
            pool.finding(format!("if the update recycles nodes, {message}")).severity(Severity::Note)
        };
        (self.position, finding.at(&path).help(help))
    }
}

/// The worst of each pool's findings, which come from [`Departure::finding`].
pub fn once_per_pool<'a>(context: &Context<'a>, findings: Vec<(usize, Finding)>) -> Vec<PoolsFinding<'a>> {
    let mut worst = BTreeMap::<usize, Finding>::new();
    for (position, finding) in findings {
        if worst.get(&position).is_none_or(|other| other.severity < finding.severity) {
            worst.insert(position, finding);
        }
    }
    let with_pool = |(position, finding)| PoolsFinding { finding, pools: vec![&context.inventory.pools[position]] };
    worst.into_iter().map(with_pool).collect()
}

/// Every departure of the input. There is none without a dump.
pub fn all<'a>(context: &'a Context) -> Vec<Departure<'a>> {
    let mut departures = Vec::new();
    let contents = dump::contents();
    if contents.nodes.is_none() && contents.pods.is_none() {
        return departures;
    }
    for (position, pool) in context.inventory.pools.iter().enumerate() {
        if pool.action != Action::NoOp && pool.before.is_some() && goes_ahead(pool, context) {
            departures.extend(of_pool(position, pool, context));
        }
    }
    // Where pools of two clusters have one name, the nodes may be either's.
    let mut owners = BTreeMap::new();
    let mut disputed = Vec::new();
    for pool in context.inventory.pools.iter().filter(|_| !departures.is_empty()) {
        if let (Some(&node), Some(state)) = (pool.in_dump().unwrap_or_default().nodes.first(), &pool.before)
            && !owners.entry(node).or_insert(&state.cluster).matches(&state.cluster)
        {
            disputed.push(node);
        }
    }
    for departure in &mut departures {
        if departure.in_dump.nodes.first().is_some_and(|node| disputed.contains(node)) {
            (departure.nodes, departure.count) = (Vec::new(), 0);
        }
    }
    departures
}

/// No node goes in a change that is refused. And where the whole cluster goes, its own finding says all.
fn goes_ahead(pool: &Pool, context: &Context) -> bool {
    let loses_cluster = context.cluster_of(pool).is_some_and(|it| it.action == Action::Delete || it.action.replaces());
    !loses_cluster && !rules::is_refused(pool, context)
}

fn of_pool<'a>(position: usize, pool: &'a Pool, context: &'a Context) -> Vec<Departure<'a>> {
    let (details, in_dump) = (pool.details(), pool.in_dump().unwrap_or_default());
    let is_deleted = pool.action == Action::Delete || pool.action.replaces();
    let lost = if pool.action == Action::Update { surplus(pool) } else { 0 };
    let is_shrunk = lost > 0 || details.lost_zones > 0;
    let is_empty = in_dump.nodes.is_empty() && pool.size_before().known() == Some(0);
    if is_empty || !is_deleted && !is_shrunk && details.roll.is_none() {
        return Vec::new();
    }
    let by_id = |ids: &[u32]| ids.iter().filter_map(|&id| context.dump.nodes().get(id as usize)).collect::<Vec<_>>();
    let nodes = by_id(&in_dump.nodes);
    let together = |cause, nodes: Vec<&'a Node>, count: usize| Departure {
        position,
        pool,
        in_dump: in_dump.clone(),
        cause,
        count: count.min(nodes.len()),
        at_once: Some(count.min(nodes.len())),
        is_all_at_once: count >= nodes.len(),
        nodes,
        drain: details.removal.as_ref().map_or(in_dump.resize_drain, |removal| removal.drain),
        certain: true,
    };
    if is_deleted {
        return vec![together(Cause::Deleted, nodes, usize::MAX)];
    }
    let mut departures = Vec::new();
    let is_in_lost_zone = |node: &&Node| in_dump.lost_zones.iter().any(|zone| node.label(ZONE) == Some(zone));
    let in_lost_zones: Vec<_> = nodes.iter().copied().filter(is_in_lost_zone).collect();
    if !in_lost_zones.is_empty() {
        departures.push(together(Cause::Shrunk, in_lost_zones, usize::MAX));
    } else if is_shrunk && nodes.is_empty() || lost > 0 {
        let count = if pool.planned().known() == Some(0) { usize::MAX } else { lost as usize };
        departures.push(together(Cause::Shrunk, nodes.clone(), count));
    }
    if let Some(roll) = &details.roll {
        let size = nodes.len() as u32;
        let nodes = in_dump.mismatched.as_deref().map_or(nodes, by_id);
        departures.push(Departure {
            at_once: pace::at_once(roll, size).map(|most| nodes.len().min(most as usize)),
            is_all_at_once: pace::out_of_service(roll, size).is_some_and(|most| most.max(1) as usize >= nodes.len()),
            drain: roll.drain,
            certain: roll.certain && (roll.reach == Reach::All || in_dump.mismatched.is_some()),
            ..together(Cause::Rolled, nodes, usize::MAX)
        });
    }
    departures
}

/// How many nodes an update takes away, by a lower count or by a lower maximum.
fn surplus(pool: &Pool) -> u32 {
    let Some(before) = pool.size_before().known().filter(|_| pool.behaviour.counts_nodes) else { return 0 };
    let count = pool.planned().known().filter(|_| pool.details().removal.is_some());
    let max = pool.max().known().filter(|_| pool.behaviour.max_below_live == Outcome::Resized);
    count.into_iter().chain(max).min().map_or(0, |after| before.saturating_sub(after))
}
