use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Machines, Nodes, Pace};
use poolguard_sdk::whole::{Fact, Profile};
use poolguard_sdk::{Amount, Attr, Behaviour, Outcome};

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
    machines: &Machines {
        zones: &["zone"],
        spot: &[],
        taints: &["taints"],
        disk_size: &["root_volume_size_in_gb"],
        disk_type: &["root_volume_type"],
        tags: &["tags"],
        refine,
        ..Machines::UNKNOWN
    },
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
        pace: Pace {
            unavailable: &["upgrade_policy[0].max_unavailable"],
            default_unavailable: Some(Amount::Nodes(1)),
            surge: &["upgrade_policy[0].max_surge"],
            default_surge: Some(Amount::Nodes(0)),
            ..Pace::UNKNOWN
        },
        ..Edits::NONE
    },
    behaviour: Behaviour { count_differs: Outcome::Accepted, unique_names: true, ..Behaviour::DEFAULT },
    ..Layout::DEFAULT
};

/// A pool is in one zone, and a tag such as `taint=key=value:Effect` is a taint too.
fn refine(_: Attr, profile: &mut Profile) {
    profile.max_zones = Fact::Known(1);
    if profile.tags.known().is_none_or(|tags| tags.keys().any(|tag| tag.starts_with("taint="))) {
        profile.doubt_taints();
    }
}
