//! What a change does to the nodes: each pool as a component describes it, and the sums.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::Count;

/// What the change does to the nodes.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Impacts {
    /// The sums over `pools`.
    pub totals: Totals,
    /// Each pool that is known to change, in the order of the inputs.
    pub pools: Vec<Impact>,
}

/// What the change does to one pool. Its texts come from inputs and policies, and its numbers are nodes over all zones.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Impact {
    /// The input that holds the pool.
    pub input: String,
    /// The address of the resource that is or holds the pool.
    pub address: String,
    /// A short name. Pools of different clusters or inputs may share it.
    pub name: String,
    /// The name or id of its cluster.
    pub cluster: Option<String>,
    /// What happens.
    pub kind: ImpactKind,
    /// What happens, in plain words.
    pub summary: String,
    /// Why, as a clause.
    pub cause: Option<String>,
    /// False where the change may turn out to do less. The numbers then say what it may do.
    pub certain: bool,
    /// Nodes in service before the change.
    pub before: Count,
    /// The fewest that may be in service during it.
    pub lowest: Count,
    /// Nodes in service right after it.
    pub after: Count,
    /// `before` is the size that a file gave the pool, and not a live count.
    pub from_file: bool,
    /// Nodes that give way to new ones.
    pub recycled: Count,
    /// Nodes that go with no successor.
    pub removed: Count,
    /// How many nodes are recycled together. Unset where none is.
    pub at_once: Count,
    /// How many such waves it takes. Unset where no node is recycled.
    pub waves: Count,
    /// How pods leave the nodes that go. Absent where none goes.
    pub drain: Option<Drain>,
    /// The positions, in the report's `findings`, of those about this pool. One on a cluster may be about several pools.
    pub findings: Vec<usize>,
    /// The pool's position in [`Report::pools`](super::Report::pools).
    #[serde(skip)]
    pub pool: usize,
}

/// What happens to a pool, from the gravest to the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ImpactKind {
    /// It goes for good.
    Deleted,
    /// It is deleted and made again, in either order.
    Replaced,
    /// The provider refuses the change.
    Refused,
    /// It loses nodes.
    Shrunk,
    /// Its nodes are recycled.
    Rolled,
    /// It grows, or gets a count that cannot be compared with the present one.
    Resized,
    /// It is new.
    Created,
    /// It keeps running, and is no longer managed.
    Abandoned,
    /// It is edited in place.
    Updated,
}

/// How pods leave a node that goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Drain {
    /// They are evicted, with regard for PodDisruptionBudgets.
    Proper,
    /// They are evicted, whatever the budgets say.
    Forced,
    /// The node goes with its pods on it.
    Skipped,
    /// Not established.
    Unknown,
}

/// The sums over the pools that change.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Totals {
    /// Pools that change.
    pub pools: usize,
    /// Those among them whose `before` comes from a file.
    pub from_file: usize,
    /// Nodes in service before.
    pub before: Total,
    /// Nodes in service if every pool is at its lowest point at once.
    pub lowest: Total,
    /// Nodes in service after.
    pub after: Total,
    /// Nodes that give way to new ones.
    pub recycled: Total,
    /// Nodes that go with no successor.
    pub removed: Total,
}

/// A sum of nodes. It is whole only if `unknown_pools` is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Total {
    /// The sum over the pools whose number is known.
    pub nodes: u64,
    /// How many of those nodes are in pools whose impact is not certain.
    pub uncertain: u64,
    /// The pools whose number is not known.
    pub unknown_pools: usize,
}

impl Impacts {
    pub(crate) fn push(&mut self, impact: Impact) {
        let totals = &mut self.totals;
        totals.pools += 1;
        totals.from_file += usize::from(impact.from_file);
        totals.before.add(impact.before, true);
        totals.lowest.add(impact.lowest, impact.certain);
        totals.after.add(impact.after, impact.certain);
        totals.recycled.add(impact.recycled, impact.certain);
        totals.removed.add(impact.removed, impact.certain);
        self.pools.push(impact);
    }
}

impl Total {
    fn add(&mut self, count: Count, is_certain: bool) {
        match count {
            Count::Known(nodes) => {
                self.nodes += u64::from(nodes);
                if !is_certain {
                    self.uncertain += u64::from(nodes);
                }
            }
            Count::Unknown => self.unknown_pools += 1,
            Count::Unset => {}
        }
    }
}

impl fmt::Display for ImpactKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Drain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}
