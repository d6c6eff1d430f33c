use poolguard_sdk::layout::{Autoscaling, Layout, Start};

use crate::providers::{Provider, add, add_cluster_with_pools};

pub const PROVIDER: Provider = Provider {
    name: "Linode",
    types: &["linode_lke_node_pool", "linode_lke_cluster"],
    summary: "Inline pools are matched by position, and a new `type` replaces one within an update.",
    read: |resource, reader| match resource.kind.as_str() {
        "linode_lke_cluster" => add_cluster_with_pools(reader, resource, &INLINE, "pool"),
        _ => add(reader, LAYOUT.pool(resource)),
    },
};

const LAYOUT: Layout = Layout {
    provider: "linode",
    count: "node_count",
    min: "autoscaler[0].min",
    max: "autoscaler[0].max",
    autoscaling: Autoscaling::Block("autoscaler"),
    start: Start::Minimum,
    name: &["label"],
    cluster: "cluster_id",
    machine_type: "type",
    ..Layout::DEFAULT
};

const INLINE: Layout = Layout { count: "count", rolled_by: &["type", "disk_encryption"], ..LAYOUT };
