//! What a provider's pools have to do with the Nodes of a cluster dump.

use super::terraform::zone_names;
use super::{Layout, Taint};
use crate::in_dump::{BlockedDrain, InDump, NodeTaint};
use crate::{Attr, Pool, Resource, dump, path};

/// How to find a pool's nodes in a dump, and what becomes of the pods on them. An empty text means "none".
#[derive(Clone, Copy)]
pub struct Nodes {
    /// Labels or annotations, with the value that the pool's nodes have. The first that finds a node is used.
    /// `POOL` and `CLUSTER` are filled in, and `*` stands for a suffix that Kubernetes generates.
    pub marks: &'static [(&'static str, &'static str)],
    /// The attribute whose last part is `POOL`, where that is not the pool's name.
    pub id: &'static str,
    /// The label or annotation that holds the cluster's name.
    pub cluster_mark: &'static str,
    /// The names of its zones start with that of the pool's region.
    pub zones_name_region: bool,
    /// The list of taints, where it is not the one in [`Edits`](super::Edits).
    pub taints: &'static str,
    /// It picks a machine for the pods that wait, so a new node may be unlike the present ones.
    pub chooses_machines: bool,
    /// What comes of a proper drain that a pod holds up.
    pub blocked_drain: BlockedDrain,
    /// Attributes that, unless they are zero, have such a drain force the pod out in the end.
    pub drain_timeouts: &'static [&'static str],
    /// The annotation with which a pod holds up a drain, or a node a roll.
    pub hold_annotation: &'static str,
    /// The label that has a drain pass over a pod, when its value is `skip`.
    pub skip_label: &'static str,
}

impl Nodes {
    /// Nothing tells which nodes are the pool's.
    pub const UNKNOWN: Self = Self::marked(&[]);

    /// Nodes with these [`marks`](Self::marks), of which nothing else is established.
    pub const fn marked(marks: &'static [(&'static str, &'static str)]) -> Self {
        Self {
            marks,
            id: "",
            cluster_mark: "",
            zones_name_region: false,
            taints: "",
            chooses_machines: false,
            blocked_drain: BlockedDrain::Unknown,
            drain_timeouts: &[],
            hold_annotation: "",
            skip_label: "",
        }
    }

    /// Like [`marked`](Self::marked), where the marks hold the pool's `id`.
    pub const fn marked_by_id(marks: &'static [(&'static str, &'static str)]) -> Self {
        Self { id: "id", ..Self::marked(marks) }
    }
}

impl Layout {
    /// Records what [`Pool::join_dump`] and the rules on pods need, if the run has a dump.
    pub(super) fn prepare_for_dump(&self, pool: &mut Pool, resource: &Resource, prefix: &str, new: Attr) {
        let contents = dump::contents();
        if contents.nodes.is_none() && contents.pods.is_none() {
            return;
        }
        let nodes = &self.nodes;
        let old = |path: &str| {
            if path.is_empty() {
                return Attr::ABSENT;
            }
            resource.before().get(&path::join(prefix, &new.written_path(path)))
        };
        let latest = |path: &str| if new.is_set().is_no() { old(path) } else { new.optional(path) };
        let id = old(nodes.id).text().or(latest(nodes.id).text());
        let mut blocked_drain = nodes.blocked_drain;
        for timeout in nodes.drain_timeouts.iter().map(|path| latest(path)) {
            if timeout.is_unknown() || timeout.is_template() {
                blocked_drain = BlockedDrain::Unknown;
            } else if timeout.json().to_string().contains(|digit| ('1'..='9').contains(&digit)) {
                blocked_drain = BlockedDrain::Forces;
            }
        }
        let taints = if nodes.taints.is_empty() { self.edits.taints } else { nodes.taints };
        let labels = new.optional(self.labels);
        let zones = zone_names(new.optional(self.zones)).filter(|_| nodes.zones_name_region);
        let is_hidden = |value: Attr| value.is_unknown() || value.has_unknown_part() || value.is_template();
        // The pool's state names only the first of a list of machine types.
        let machines = self.machine_type.strip_suffix("[0]").unwrap_or_default();
        let mixes_machines =
            new.optional(machines).items().len() > 1 && old(machines).json() != new.get(machines).json();
        pool.set_in_dump(&InDump {
            marks: nodes.marks.iter().map(|&(key, value)| (key.into(), value.into())).collect(),
            cloud_name: id.and_then(|id| id.rsplit(['/', ':']).next()).map(String::from),
            cluster_mark: nodes.cluster_mark.into(),
            zones_name_region: nodes.zones_name_region,
            zones: zones.into_iter().flatten().map(String::from).collect(),
            bounds_per_zone: !self.zones.is_empty() && self.bound_paths(new)[1] == self.max,
            resize_drain: self.edits.resize_drain,
            old_taints: read_taints(old(taints)),
            new_taints: read_taints(new.optional(taints)),
            hides_labels: is_hidden(labels) || labels.entries().any(|(_, value)| is_hidden(value)),
            chooses_machines: nodes.chooses_machines || mixes_machines,
            blocked_drain,
            hold_annotation: nodes.hold_annotation.into(),
            skip_label: nodes.skip_label.into(),
            ..InDump::default()
        });
    }
}

/// The taints of a list that keep pods away, if all are known.
fn read_taints(list: Attr) -> Option<Vec<NodeTaint>> {
    if list.is_unknown() || list.is_template() {
        return None;
    }
    let mut taints = Vec::new();
    for entry in list.items() {
        let Taint { key, value, evicts } = Taint::read(entry)?;
        let written = entry.text().and_then(|text| text.rsplit(':').next()).or(entry.get("effect").text())?;
        if !written.to_ascii_lowercase().starts_with("prefer") {
            let effect = if evicts { "NoExecute" } else { "NoSchedule" };
            taints.push(NodeTaint { key: key.into(), value: value.into(), effect: effect.into() });
        }
    }
    Some(taints)
}
