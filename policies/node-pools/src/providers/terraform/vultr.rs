use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Machines, Nodes};

use crate::providers::{Provider, add, add_cluster_with_pools};

pub const PROVIDER: Provider = Provider {
    name: "Vultr",
    types: &["vultr_kubernetes_node_pools", "vultr_kubernetes"],
    summary: "The count is required, and every update sends it.",
    read: |resource, reader| match resource.kind.as_str() {
        "vultr_kubernetes" => add_cluster_with_pools(reader, resource, &LAYOUT, "node_pools"),
        _ => add(reader, LAYOUT.pool(resource)),
    },
};

const LAYOUT: Layout = Layout {
    provider: "vultr",
    nodes: Nodes::marked(&[("vke.vultr.com/node-pool", "POOL")]),
    count: "node_quantity",
    min: "min_nodes",
    max: "max_nodes",
    default_bound: Some(1),
    autoscaling: Autoscaling::Switch(&["auto_scaler"]),
    name: &["label"],
    cluster: "cluster_id",
    machine_type: "plan",
    machines: &Machines { taints: &["taints"], tags: &["tag"], ..Machines::PLAIN },
    edits: &Edits { never_sent: &["plan", "label"], ..Edits::NONE },
    ..Layout::DEFAULT
};
