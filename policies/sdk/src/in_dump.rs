//! Joins a pool to its nodes in a cluster dump, which also give it a live count.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::dump::{self, Node};
use crate::{Action, Answer, Drain, Number, Pool, PoolState, Removal};

/// The entry of a pool's `properties` that holds its [`InDump`] as JSON.
const PROPERTY: &str = "in-dump";

/// The label that holds a node's zone.
pub const ZONE: &str = "topology.kubernetes.io/zone";

/// A pool's place in the dump. Most of it comes from [`Nodes`](crate::layout::Nodes).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct InDump {
    /// The ids of its nodes. Where there is none, the dump may be of another cluster.
    pub nodes: Vec<u32>,
    /// Those of them that a roll recycles, where it reaches only some and they are known.
    pub mismatched: Option<Vec<u32>>,
    /// Its zones after the change, where it lists them as its nodes name them.
    pub zones: Vec<String>,
    /// The zones that it loses and has nodes in.
    pub lost_zones: Vec<String>,
    /// Its number of zones is that of its nodes, so it may have more.
    pub zones_from_nodes: bool,
    /// The taints that it was configured with, if they are known.
    pub old_taints: Option<Vec<NodeTaint>>,
    /// The same after the change.
    pub new_taints: Option<Vec<NodeTaint>>,
    /// Not all of its labels after the change are known.
    pub hides_labels: bool,
    /// Labels that differ among its new nodes, with the values that they can have if those are listed.
    pub varying_labels: Vec<(String, Option<Vec<String>>)>,
    /// A new node may be unlike the present ones.
    pub chooses_machines: bool,
    /// Nothing limits how far it grows.
    pub unlimited: bool,
    /// How pods leave the nodes that a lower count takes away.
    pub resize_drain: Drain,
    /// What comes of a proper drain that a pod holds up.
    pub blocked_drain: BlockedDrain,
    /// The annotation with which a pod holds up a drain, or a node a roll.
    pub hold_annotation: String,
    /// The label that has a drain pass over a pod, when its value is `skip`.
    pub skip_label: String,
    /// The labels or annotations by which its nodes are found, with patterns for their values.
    pub marks: Vec<(String, String)>,
    /// What its nodes call it, where that is not its name.
    pub cloud_name: Option<String>,
    pub(crate) cluster_mark: String,
    pub(crate) zones_name_region: bool,
    pub(crate) bounds_per_zone: bool,
    pub(crate) joined: bool,
}

/// A taint that keeps pods away.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeTaint {
    /// Its key.
    pub key: String,
    /// Empty if it has none.
    pub value: String,
    /// `NoSchedule` or `NoExecute`.
    pub effect: String,
}

/// What a provider does when a pod cannot be evicted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BlockedDrain {
    /// The operation fails.
    Fails,
    /// It waits for ever.
    Waits,
    /// It forces the pod out after a while.
    Forces,
    /// Not established.
    #[default]
    #[serde(other)]
    Unknown,
}

impl Pool {
    /// Its place in the dump, if the run has one with Nodes or Pods.
    pub fn in_dump(&self) -> Option<InDump> {
        serde_json::from_str(self.property(PROPERTY)?).ok()
    }

    /// Changes its [place in the dump](Self::in_dump). With no dump, `update` is not called.
    pub fn update_in_dump(&mut self, update: impl FnOnce(&mut InDump)) {
        if let Some(mut in_dump) = self.in_dump() {
            update(&mut in_dump);
            self.set_in_dump(&in_dump);
        }
    }

    pub(crate) fn set_in_dump(&mut self, in_dump: &InDump) {
        self.set_property(PROPERTY, Some(serde_json::to_string(in_dump).expect("it has only text keys")));
    }

    /// Finds its nodes, and takes their number as the live count if nothing else gave one.
    ///
    /// The SDK does this for every pool. A provider that needs the count sooner may call it itself.
    pub fn join_dump(&mut self) {
        let Some(mut in_dump) = self.in_dump().filter(|in_dump| !in_dump.joined) else { return };
        let running = if self.action == Action::Apply { &self.after } else { &self.before };
        let nodes = running.as_ref().map_or(Vec::new(), |state| in_dump.find_nodes(state));
        (in_dump.nodes, in_dump.joined) = (nodes.iter().map(|node| node.id).collect(), true);
        if !in_dump.zones.is_empty() && self.details().lost_zones > 0 {
            let zones: BTreeSet<_> = nodes.iter().filter_map(|node| node.label(ZONE)).map(String::from).collect();
            in_dump.lost_zones = zones.into_iter().filter(|zone| !in_dump.zones.contains(zone)).collect();
        }
        if !nodes.is_empty() && self.live().known().is_none() && self.behaviour.counts_nodes {
            self.count_zones(&nodes, &mut in_dump);
            self.set_live_count(nodes.len() as u32, in_dump.resize_drain);
        }
        self.set_in_dump(&in_dump);
    }

    /// Turns the numbers for one zone into totals, which can be compared with the nodes.
    fn count_zones(&mut self, nodes: &[Node], in_dump: &mut InDump) {
        let zones = Number::Known(nodes.iter().map(|node| node.label(ZONE)).collect::<BTreeSet<_>>().len() as u32);
        for state in self.before.iter_mut().chain(&mut self.after).filter(|state| state.zones == Number::Unknown) {
            (state.zones, state.count) = (zones, state.count.times(zones));
            if in_dump.bounds_per_zone {
                (state.min, state.max) = (state.min.times(zones), state.max.times(zones));
            }
            in_dump.zones_from_nodes = true;
        }
    }

    fn set_live_count(&mut self, nodes: u32, drain: Drain) {
        let (live, is_first_sight) = (Number::Known(nodes), self.before.is_none());
        if is_first_sight {
            // Nodes show that the pool runs, and none of its settings.
            let (min, max) = (Number::Unknown, Number::Unknown);
            self.before = self.after.clone().map(|after| PoolState { min, max, version: None, ..after });
            self.action = Action::Update;
        }
        let Some(before) = &mut self.before else { return };
        before.count = live;
        let (was_autoscaled, zones) = (before.autoscaled.is_yes(), before.zones.known().unwrap_or(1).max(1));
        let mut details = self.details();
        (details.from_file, details.earlier_size) = (false, None);
        if let Some(after) = self.after.as_mut().filter(|_| matches!(self.action, Action::Update | Action::NoOp)) {
            let count = &mut self.count;
            let is_enforced = count.configured.is_yes() && count.exempt.is_no();
            // A fixed pool whose count is not edited may have a node more or less for a while.
            if is_enforced && (was_autoscaled || is_first_sight) && count.after.known().is_some() {
                after.count = count.after.times(after.zones);
                (count.before, count.changes) = (Number::Known(nodes / zones), (after.count != live).into());
            } else if !is_enforced && count.changes == Answer::No && details.removal.is_none() {
                after.count = live;
            }
            if count.changes.is_yes() {
                self.action = Action::Update;
                if after.count.is_below(live) {
                    details.removal.get_or_insert(Removal { drain, ..Removal::default() });
                }
            }
        }
        self.update_details(|own| *own = details);
    }
}

impl InDump {
    fn find_nodes(&self, pool: &PoolState) -> Vec<Node> {
        let Some(name) = self.cloud_name.as_ref().or(pool.name.as_ref()) else { return Vec::new() };
        for (key, pattern) in &self.marks {
            let pattern = pattern.replace("CLUSTER", pool.cluster.name.as_deref().unwrap_or("")).replace("POOL", name);
            let mut nodes = Vec::new();
            if pattern.contains('*') {
                for tally in dump::node_values(key).iter().filter(|tally| is_generated(&tally.value, &pattern)) {
                    nodes.extend(dump::nodes_with(key, &tally.value));
                }
            } else {
                nodes = dump::nodes_with(key, &pattern);
            }
            nodes.retain(|node| self.may_be_in_cluster(node, pool));
            if !nodes.is_empty() {
                nodes.sort_by_key(|node| node.id);
                return nodes;
            }
        }
        Vec::new()
    }

    /// Pool names repeat across clusters.
    fn may_be_in_cluster(&self, node: &Node, pool: &PoolState) -> bool {
        let cluster = node.label(&self.cluster_mark).or(node.annotation(&self.cluster_mark));
        if cluster.zip(pool.cluster.name.as_deref()).is_some_and(|(found, wanted)| found != wanted) {
            return false;
        }
        let (Some(zone), Some(location)) = (node.label(ZONE), pool.cluster.region.as_deref()) else { return true };
        // A pool's location may be a zone, such as `europe-west1-b`, and it may have nodes in that zone's neighbours.
        let region = location.trim_end_matches(|c: char| !c.is_ascii_digit());
        !self.zones_name_region || location.contains(['$', '{']) || zone.starts_with(region)
    }
}

/// Whether `value` is `pattern` with a generated suffix for each `-*` at its end. A namespace before it is passed over.
fn is_generated(value: &str, mut pattern: &str) -> bool {
    let mut value = value.rsplit('/').next().unwrap_or(value);
    while let Some(shorter) = pattern.strip_suffix("-*") {
        match value.rsplit_once('-') {
            Some((start, suffix)) if suffix.len() >= 5 => (value, pattern) = (start, shorter),
            _ => return false,
        }
    }
    value == pattern
}

#[cfg(test)]
mod tests {
    use super::is_generated;

    #[test]
    fn a_generated_name_belongs_to_one_pool() {
        assert!(is_generated("web-7kq2d", "web-*"));
        assert!(is_generated("machines/web-7kq2d", "web-*"));
        assert!(is_generated("prod-web-x9vfn-7kq2d", "prod-web-*-*"));
        for other in ["web", "web-gpu", "web-gpu-7kq2d", "webs-7kq2d"] {
            assert!(!is_generated(other, "web-*"), "{other}");
        }
    }
}
