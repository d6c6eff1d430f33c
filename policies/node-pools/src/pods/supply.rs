//! The nodes that there are once the change is done, and those that could be added.

use std::collections::BTreeSet;

use poolguard_sdk::dump::{self, Cache, Node, Pod};
use poolguard_sdk::in_dump::{InDump, ZONE};
use poolguard_sdk::{Action, Answer, Outcome, Pool};

use super::packing::{Bin, PLENTY};
use super::shape::{self, Configured, Shape};
use crate::providers;

const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";
const ENDLESS: u32 = u32::MAX;

/// How to read what is not known.
#[derive(Clone, Copy, PartialEq)]
pub enum Outlook {
    /// It is of no help. Pods that fit so certainly fit.
    Sure,
    /// It is of all the help that it can be. Pods that do not fit so certainly do not.
    Hopeful,
}

/// Nodes that are alike.
pub struct Supply<'a> {
    shapes: Vec<Shape<'a>>,
    pub bin: Bin,
    /// The position of a pool whose pods may run here whatever they select, since they do so now.
    pub home_of: Option<usize>,
    /// What is not known of them, as a clause.
    pub doubt: Option<String>,
}

impl Supply<'_> {
    pub fn admits(&self, pod: &Pod, outlook: Outlook) -> bool {
        match shape::any(self.shapes.iter().map(|shape| shape.admits(pod))) {
            Answer::Unknown => outlook == Outlook::Hopeful,
            answer => answer.is_yes(),
        }
    }
}

/// A pool of the input, in the dump's cluster.
pub struct Source<'a> {
    pub position: usize,
    pub pool: &'a Pool,
    pub in_dump: &'a InDump,
    pub configured: &'a Configured<'a>,
    pub nodes: Vec<&'a Node>,
}

impl<'a> Source<'a> {
    /// Whether a new node has the machine of a present one.
    pub fn keeps_machine(&self) -> bool {
        let [old, new] = [&self.pool.before, &self.pool.after].map(|it| it.as_ref()?.machine_type.as_deref());
        // A replacement that names no machine may get another from its template.
        !self.nodes.is_empty() && if self.pool.action.creates() { new.is_some() && old == new } else { old == new }
    }

    /// Whether a new node may be of a machine that nothing here names, as when a template that holds it changes.
    fn may_get_any_machine(&self) -> bool {
        let names_machine = self.pool.after.as_ref().is_some_and(|after| after.machine_type.is_some());
        self.in_dump.chooses_machines || !names_machine && self.pool.details().roll.is_some()
    }

    /// The fewest and the most nodes that it can have once the change is done.
    pub fn reach(&self) -> (u32, u32) {
        let pool = self.pool;
        let Some(after) = &pool.after else { return (0, 0) };
        let kept = if pool.action.creates() { 0 } else { self.nodes.len() as u32 };
        if self.in_dump.unlimited {
            return (ENDLESS, ENDLESS);
        }
        if !pool.behaviour.counts_nodes {
            return (kept, ENDLESS);
        }
        let (mut count, max) = (after.count.known(), after.max.known());
        if pool.behaviour.max_below_live == Outcome::Resized && after.max.is_below(after.count) {
            count = max;
        }
        let (least, most) = match after.autoscaled {
            _ if pool.has_equal_bounds() => (max, max.max(count)),
            Answer::Yes => (max.or(count), max.map(|max| max.max(count.unwrap_or(0)))),
            Answer::No => (count, count),
            Answer::Unknown => (count, max.map(|max| max.max(count.unwrap_or(0)))),
        };
        let may_have_more_zones =
            after.zones.known().is_none() || self.in_dump.zones_from_nodes && !after.autoscaled.is_no();
        (least.unwrap_or(kept), most.filter(|&most| most == 0 || !may_have_more_zones).unwrap_or(ENDLESS))
    }

    /// The present nodes that a new one may look like.
    fn models(&self) -> impl Iterator<Item = &'a Node> {
        let is_lost = |node: &Node| self.in_dump.lost_zones.iter().any(|zone| node.label(ZONE) == Some(zone));
        let is_mismatched = |node: &Node| self.in_dump.mismatched.as_ref().is_some_and(|ids| ids.contains(&node.id));
        self.nodes.iter().copied().filter(move |node| self.keeps_machine() && !is_lost(node) && !is_mismatched(node))
    }
}

/// Measures nodes for one outlook.
pub struct Supplier<'a> {
    pub dump: &'a Cache,
    pub outlook: Outlook,
    /// The resources that the displaced pods request.
    pub resources: &'a [&'a str],
    /// The configuration of a pool that the input lacks.
    pub unconfigured: &'a Configured<'a>,
}

impl<'a> Supplier<'a> {
    fn is_hopeful(&self) -> bool {
        self.outlook == Outlook::Hopeful
    }

    fn unknown_room(&self) -> Vec<u64> {
        vec![if self.is_hopeful() { PLENTY } else { 0 }; self.resources.len()]
    }

    fn room(&self, node: &Node, taken: impl Fn(&str) -> u64) -> Vec<u64> {
        if node.allocatable.is_empty() {
            return self.unknown_room();
        }
        self.resources.iter().map(|name| dump::amount(&node.allocatable, name).saturating_sub(taken(name))).collect()
    }

    fn room_when_new(&self, node: &Node) -> Vec<u64> {
        self.room(node, |name| dump::amount(&node.requested_by_daemons, name))
    }

    /// The room on a new node that is like one of `models`.
    fn room_like(&self, models: &[&Node]) -> Option<Vec<u64>> {
        let pick = if self.is_hopeful() { u64::max } else { u64::min };
        let rooms = models.iter().map(|node| self.room_when_new(node));
        rooms.reduce(|left, right| left.into_iter().zip(right).map(|(left, right)| pick(left, right)).collect())
    }

    /// A node that stays, or that is recycled with its pods.
    pub fn remaining(&self, node: &'a Node, source: Option<&Source<'a>>) -> Supply<'a> {
        let mut shapes = vec![source.map_or(Shape::Present(node), |it| Shape::Edited(node, it.configured))];
        let mut yielding = Vec::new();
        if self.is_hopeful() {
            // Not every provider brings an edit to the nodes that run.
            shapes.push(Shape::Present(node));
            // A negative priority marks pods that hold room for others.
            yielding.extend(self.dump.pods_on(node).iter().filter(|pod| pod.terminating || pod.priority < 0));
        }
        let freed =
            |name: &str| yielding.iter().map(|it| dump::amount(&it.requests, name)).fold(0, u64::saturating_add);
        let free = self.room(node, |name| dump::amount(&node.requested, name).saturating_sub(freed(name)));
        let is_sound = node.ready && !node.terminating;
        let doubt = if node.allocatable.is_empty() {
            Some(format!("the dump does not give the size of `{}`", node.name))
        } else if !is_sound {
            Some(format!("`{}` is not ready", node.name))
        } else if !yielding.is_empty() {
            Some(format!("pods on `{}` may make way", node.name))
        } else {
            None
        };
        Supply { shapes, bin: Bin { free, nodes: u32::from(is_sound || self.is_hopeful()) }, home_of: None, doubt }
    }

    /// The nodes that a pool starts or could add, beside `staying` present ones.
    pub fn new_nodes(&self, source: &Source<'a>, staying: u32) -> Supply<'a> {
        let (pool, (least, most)) = (source.pool, source.reach());
        // Nodes that cannot be told to be the pool's are counted as nodes of no pool.
        let is_hidden = source.nodes.is_empty() && !pool.action.creates();
        let nodes = match self.outlook {
            Outlook::Sure if is_hidden && pool.live().known() != Some(0) => 0,
            Outlook::Sure => least.saturating_sub(staying),
            Outlook::Hopeful if is_hidden && matches!(pool.action, Action::NoOp | Action::Update) => {
                most.saturating_sub(pool.size_before().known().unwrap_or(0))
            }
            Outlook::Hopeful => most.saturating_sub(staying),
        };
        let models: Vec<_> = source.models().collect();
        let mut shapes: Vec<_> = models.iter().map(|node| Shape::Like(node, source.configured)).collect();
        let is_chosen = source.may_get_any_machine();
        let has_model = |zone: &String| models.iter().any(|node| node.label(ZONE) == Some(zone));
        let gains_zones = !source.in_dump.zones.iter().all(has_model);
        if models.is_empty() || self.is_hopeful() && (is_chosen || gains_zones) {
            shapes.push(Shape::Unseen(source.configured));
        }
        let room = if is_chosen && self.is_hopeful() { None } else { self.room_like(&models) };
        let name = pool.name().unwrap_or(&pool.address);
        let doubt = if room.is_none() {
            Some(format!("it is not known what a new node of `{name}` holds"))
        } else {
            (least != most).then(|| format!("it is not known how far `{name}` can grow"))
        };
        let free =
            room.or_else(|| self.room_of_machine(source).filter(|_| !is_chosen)).unwrap_or_else(|| self.unknown_room());
        let is_same_pool = pool.action == Action::Update && source.keeps_machine() && !source.configured.is_edited;
        let is_home = is_same_pool && source.in_dump.lost_zones.is_empty() && source.in_dump.mismatched.is_none();
        Supply { shapes, bin: Bin { free, nodes }, home_of: is_home.then_some(source.position), doubt }
    }

    /// The room on a machine of the pool's type, where another pool has one.
    fn room_of_machine(&self, source: &Source) -> Option<Vec<u64>> {
        let machine = source.pool.after.as_ref()?.machine_type.as_deref()?;
        let alike: Vec<_> = self.dump.nodes().iter().filter(|it| it.label(INSTANCE_TYPE) == Some(machine)).collect();
        let mut room = self.room_like(&alike)?;
        // Disks, devices and the limit on pods are up to each pool.
        for (name, free) in self.resources.iter().zip(&mut room) {
            if self.is_hopeful() && !matches!(*name, "cpu" | "memory") {
                *free = PLENTY;
            }
        }
        Some(room)
    }

    /// More nodes like one whose pool the input lacks, since that pool may be autoscaled.
    pub fn more_like(&self, node: &'a Node) -> Supply<'a> {
        let (shape, free) = if providers::is_chosen_machine(node) {
            (Shape::Unseen(self.unconfigured), self.unknown_room())
        } else {
            (Shape::Like(node, self.unconfigured), self.room_when_new(node))
        };
        let doubt = Some(format!("the pool of `{}` is not in this input, and may be able to grow", node.name));
        Supply { shapes: vec![shape], bin: Bin { free, nodes: ENDLESS }, home_of: None, doubt }
    }
}

/// The keys of the labels that the input's pools are configured with.
pub fn label_keys(pools: &[Pool]) -> BTreeSet<&str> {
    let states = pools.iter().flat_map(|pool| pool.before.iter().chain(&pool.after));
    // The cloud sets those of Kubernetes' own domain too.
    states
        .flat_map(|state| &state.labels)
        .map(|(key, _)| key.as_str())
        .filter(|key| !key.contains("kubernetes.io/"))
        .collect()
}
