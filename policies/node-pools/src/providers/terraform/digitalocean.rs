use poolguard_sdk::layout::{Autoscaling, Layout, Start};
use poolguard_sdk::{Behaviour, Outcome};

use crate::providers::{Provider, add, add_cluster_with_pools};

pub const PROVIDER: Provider = Provider {
    name: "DigitalOcean",
    types: &["digitalocean_kubernetes_node_pool", "digitalocean_kubernetes_cluster"],
    summary: "The live count is `actual_node_count`. Refuses a minimum of 0.",
    read: |resource, reader| match resource.kind.as_str() {
        "digitalocean_kubernetes_cluster" => add_cluster_with_pools(reader, resource, &LAYOUT, "node_pool"),
        _ => add(reader, LAYOUT.pool(resource)),
    },
};

const LAYOUT: Layout = Layout {
    provider: "digitalocean",
    count: "node_count",
    live_count: "actual_node_count",
    min: "min_nodes",
    max: "max_nodes",
    autoscaling: Autoscaling::Switch(&["auto_scale"]),
    start: Start::Minimum,
    cluster: "cluster_id",
    machine_type: "size",
    behaviour: Behaviour {
        count_outside_bounds: Outcome::Resized,
        min_above_live: Outcome::Resized,
        max_below_live: Outcome::Resized,
        zero_min: Outcome::Refused,
        ..Behaviour::DEFAULT
    },
    ..Layout::DEFAULT
};
