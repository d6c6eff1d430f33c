use poolguard_sdk::Behaviour;
use poolguard_sdk::layout::{Autoscaling, Layout, Start};

use crate::providers::{Provider, add, add_cluster};

pub const PROVIDER: Provider = Provider {
    name: "OVH",
    types: &["ovh_cloud_project_kube_nodepool", "ovh_cloud_project_kube"],
    summary: "Sends the stored count with every update, and refuses one outside the bounds.",
    read: |resource, reader| match resource.kind.as_str() {
        "ovh_cloud_project_kube" => add_cluster(reader, resource, &LAYOUT),
        _ => add(reader, LAYOUT.pool(resource)),
    },
};

const LAYOUT: Layout = Layout {
    provider: "ovh",
    count: "desired_nodes",
    min: "min_nodes",
    max: "max_nodes",
    default_bound: None,
    autoscaling: Autoscaling::Switch(&["autoscale"]),
    start: Start::Unknown,
    cluster: "kube_id",
    labels: "template[0].metadata[0].labels",
    machine_type: "flavor_name",
    behaviour: Behaviour::STRICT_BOUNDS,
    ..Layout::DEFAULT
};
