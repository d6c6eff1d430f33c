use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Nodes};
use poolguard_sdk::{Behaviour, Outcome};

use crate::providers::{Provider, add, add_cluster};

pub const PROVIDER: Provider = Provider {
    name: "Scaleway",
    types: &["scaleway_k8s_pool", "scaleway_k8s_cluster"],
    summary: "Never resets an autoscaled pool's size. Once autoscaling is off, the next apply does.",
    read: |resource, reader| match resource.kind.as_str() {
        "scaleway_k8s_cluster" => add_cluster(reader, resource, &LAYOUT),
        _ => add(reader, LAYOUT.pool(resource)),
    },
};

const LAYOUT: Layout = Layout {
    provider: "scaleway",
    nodes: Nodes::marked_by_id(&[("k8s.scaleway.com/pool", "POOL")]),
    count: "size",
    live_count: "current_size",
    min: "min_size",
    max: "max_size",
    default_bound: None,
    autoscaling: Autoscaling::Switch(&["autoscaling"]),
    cluster: "cluster_id",
    machine_type: "node_type",
    edits: &Edits {
        replaces: &[
            "name",
            "cluster_id",
            "node_type",
            "container_runtime",
            "placement_group_id",
            "root_volume_type",
            "root_volume_size_in_gb",
            "public_ip_disabled",
        ],
        ..Edits::NONE
    },
    behaviour: Behaviour { count_differs: Outcome::Accepted, unique_names: true, ..Behaviour::DEFAULT },
    ..Layout::DEFAULT
};
