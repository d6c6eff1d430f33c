use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Machines, Nodes, Start};
use poolguard_sdk::{Behaviour, Outcome};

use crate::providers::{Provider, add, add_cluster_with_pools};

pub const PROVIDER: Provider = Provider {
    name: "DigitalOcean",
    types: &["digitalocean_kubernetes_node_pool", "digitalocean_kubernetes_cluster"],
    summary: "The live count is `actual_node_count`. A count outside the bounds becomes the minimum.",
    read: |resource, reader| match resource.kind.as_str() {
        "digitalocean_kubernetes_cluster" => {
            let predicted = Edits::NONE.predict(resource, Some(("node_pool", LAYOUT.edits)));
            add_cluster_with_pools(reader, predicted.as_ref().unwrap_or(resource), &LAYOUT, "node_pool")
        }
        _ => add(reader, LAYOUT.pool(resource)),
    },
};

const LAYOUT: Layout = Layout {
    provider: "digitalocean",
    nodes: Nodes::marked(&[("doks.digitalocean.com/node-pool", "POOL")]),
    count: "node_count",
    live_count: "actual_node_count",
    min: "min_nodes",
    max: "max_nodes",
    autoscaling: Autoscaling::Switch(&["auto_scale"]),
    start: Start::Minimum,
    cluster: "cluster_id",
    machine_type: "size",
    machines: &Machines { taints: &["taint"], tags: &["tags"], ..Machines::PLAIN },
    edits: &Edits { replaces: &["size", "gpu_partition_mode", "cluster_id"], taints: "taint", ..Edits::NONE },
    behaviour: Behaviour {
        count_outside_bounds: Outcome::Resized,
        min_above_live: Outcome::Resized,
        max_below_live: Outcome::Resized,
        ..Behaviour::DEFAULT
    },
    ..Layout::DEFAULT
};
