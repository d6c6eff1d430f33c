use poolguard_sdk::layout::{Autoscaling, Layout, Machines, Nodes, Spot, Start};
use poolguard_sdk::{Attr, Behaviour, Number, Outcome, Resource};

use crate::providers::{Provider, add, add_cluster};

pub const PROVIDER: Provider = Provider {
    name: "Alibaba",
    types: &["alicloud_cs_kubernetes_node_pool", "alicloud_cs_managed_kubernetes", "alicloud_cs_kubernetes"],
    summary: "The count is a string, and an empty one is never sent.",
    read: |resource, reader| match resource.kind.as_str() {
        "alicloud_cs_managed_kubernetes" | "alicloud_cs_kubernetes" => add_cluster(reader, resource, &LAYOUT),
        _ => add(reader, layout_of(resource).pool(resource)),
    },
};

const LAYOUT: Layout = Layout {
    provider: "alibaba",
    nodes: Nodes::marked_by_id(&[("alibabacloud.com/nodepool-id", "POOL")]),
    count: "desired_size",
    min: "scaling_config[0].min_size",
    max: "scaling_config[0].max_size",
    default_bound: None,
    autoscaling: Autoscaling::Switch(&["scaling_config[0].enable"]),
    start: Start::Unknown,
    name: &["node_pool_name", "name"],
    cluster: "cluster_id",
    machine_type: "instance_types[0]",
    machines: &Machines {
        subnets: &["vswitch_ids"],
        spot: &[Spot::Equals("spot_strategy", "SpotWithPriceLimit"), Spot::Equals("spot_strategy", "SpotAsPriceGo")],
        taints: &["taints"],
        disk_size: &["system_disk_size"],
        disk_type: &["system_disk_category"],
        tags: &["tags"],
        ..Machines::UNKNOWN
    },
    behaviour: Behaviour { count_differs: Outcome::Unverified, ..Behaviour::DEFAULT },
    ..Layout::DEFAULT
};

const DEPRECATED: Layout = Layout { count: "node_count", ..LAYOUT };

fn layout_of(pool: &Resource) -> &'static Layout {
    let has_size = |side: Attr| side.get(LAYOUT.count).number() != Number::Unset;
    let uses_node_count = pool.is_set(DEPRECATED.count).is_yes() || !has_size(pool.before()) && !has_size(pool.after());
    if uses_node_count { &DEPRECATED } else { &LAYOUT }
}
