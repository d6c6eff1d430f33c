use poolguard_sdk::layout::{Autoscaling, Layout, Machines, Nodes};
use poolguard_sdk::{Behaviour, Outcome};

use crate::providers::{Provider, add, add_cluster, forget_chosen_zone};

pub const PROVIDER: Provider = Provider {
    name: "IONOS",
    types: &["ionoscloud_k8s_node_pool", "ionoscloud_k8s_cluster"],
    summary: "Refuses a count outside the bounds, equal bounds, and a minimum of 0.",
    read: |resource, reader| match resource.kind.as_str() {
        "ionoscloud_k8s_cluster" => add_cluster(reader, resource, &LAYOUT),
        _ => add(reader, LAYOUT.pool(resource)),
    },
};

const LAYOUT: Layout = Layout {
    provider: "ionos",
    nodes: Nodes::marked(&[("cloud.ionos.com/nodepool-name", "POOL")]),
    count: "node_count",
    min: "auto_scaling[0].min_node_count",
    max: "auto_scaling[0].max_node_count",
    autoscaling: Autoscaling::Block("auto_scaling"),
    cluster: "k8s_cluster_id",
    machine_type: "cpu_family",
    machines: &Machines {
        zones: &["availability_zone"],
        spot: &[],
        disk_size: &["storage_size"],
        disk_type: &["storage_type"],
        refine: |_, profile| forget_chosen_zone(profile, "AUTO"),
        ..Machines::UNKNOWN
    },
    behaviour: Behaviour { equal_bounds: Outcome::Refused, zero_min: Outcome::Refused, ..Behaviour::STRICT_BOUNDS },
    ..Layout::DEFAULT
};
