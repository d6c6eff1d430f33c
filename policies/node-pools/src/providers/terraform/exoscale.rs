use poolguard_sdk::layout::{Edits, Layout, Machines, Nodes};

use crate::providers::{Provider, add, add_cluster};

pub const PROVIDER: Provider = Provider {
    name: "Exoscale",
    types: &["exoscale_sks_nodepool", "exoscale_sks_cluster"],
    summary: "Has no bounds, so only drift of the count shows that a pool is autoscaled.",
    read: |resource, reader| match resource.kind.as_str() {
        "exoscale_sks_cluster" => add_cluster(reader, resource, &LAYOUT),
        _ => add(reader, LAYOUT.pool(resource)),
    },
};

const LAYOUT: Layout = Layout {
    provider: "exoscale",
    nodes: Nodes::marked_by_id(&[("node.exoscale.net/nodepool-id", "POOL")]),
    count: "size",
    cluster: "cluster_id",
    machine_type: "instance_type",
    machines: &Machines {
        zones: &["zone"],
        spot: &[],
        taints: &["taints"],
        disk_size: &["disk_size"],
        tags: &["labels"],
        ..Machines::UNKNOWN
    },
    edits: &Edits { replaces: &["cluster_id", "zone"], ..Edits::NONE },
    ..Layout::DEFAULT
};
