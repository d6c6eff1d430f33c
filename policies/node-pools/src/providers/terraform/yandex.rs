use poolguard_sdk::in_dump::BlockedDrain;
use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Machines, Nodes, Pace, Spot, Start};
use poolguard_sdk::{Action, Amount, Answer, CountAttribute, Drain, Resource, path};

use crate::providers::{Provider, Reader, add, add_cluster};

pub const PROVIDER: Provider = Provider {
    name: "Yandex",
    types: &["yandex_kubernetes_node_group", "yandex_kubernetes_cluster"],
    summary: "Adding or removing `auto_scale` replaces the group. An autoscaled group shows no live count.",
    read,
};

const AUTO_SCALE: &str = "scale_policy[0].auto_scale";
const MIN: &str = "scale_policy[0].auto_scale[0].min";
const MAX: &str = "scale_policy[0].auto_scale[0].max";
const INITIAL: &str = "scale_policy[0].auto_scale[0].initial";

const LAYOUT: Layout = Layout {
    provider: "yandex",
    nodes: Nodes {
        blocked_drain: BlockedDrain::Forces,
        ..Nodes::marked_by_id(&[("yandex.cloud/node-group-id", "POOL")])
    },
    count: "scale_policy[0].fixed_scale[0].size",
    min: MIN,
    max: MAX,
    autoscaling: Autoscaling::Block(AUTO_SCALE),
    start: Start::Unknown,
    cluster: "cluster_id",
    labels: "node_labels",
    machine_type: "instance_template[0].platform_id",
    machines: &Machines {
        zones: &["allocation_policy[0].location[*].zone"],
        spot: &[Spot::Flag("instance_template[0].scheduling_policy[0].preemptible")],
        taints: &["node_taints"],
        disk_size: &["instance_template[0].boot_disk[0].size"],
        disk_type: &["instance_template[0].boot_disk[0].type"],
        tags: &["labels", "instance_template[0].labels"],
        ..Machines::UNKNOWN
    },
    version: "version",
    edits: &Edits {
        rolls: &["version", "instance_template[0].platform_id", "instance_template[0].resources"],
        replaces: &["cluster_id", AUTO_SCALE],
        in_place: &[MIN, MAX, INITIAL],
        defaults: &[(AUTO_SCALE, "null")],
        pace: Pace {
            unavailable: &["deploy_policy[0].max_unavailable"],
            default_unavailable: Some(Amount::Nodes(0)),
            surge: &["deploy_policy[0].max_expansion"],
            default_surge: Some(Amount::Nodes(3)),
            drain: Drain::Proper,
            ..Pace::UNKNOWN
        },
        resize_drain: Drain::Proper,
        delete_drain: Drain::Skipped,
        ..Edits::NONE
    },
    ..Layout::DEFAULT
};

fn read(resource: &Resource, reader: &mut Reader) {
    if resource.kind == "yandex_kubernetes_cluster" {
        return add_cluster(reader, resource, &LAYOUT);
    }
    let mut pool = LAYOUT.pool(resource);
    // An autoscaled group has a starting size in place of a count.
    if let Some(after) = &mut pool.after
        && after.autoscaled.is_yes()
    {
        if pool.action.creates() || pool.action == Action::Apply {
            after.count = resource.after().get(INITIAL).number();
        }
        pool.count = CountAttribute { configured: Answer::Yes, exempt: Answer::Yes, ..CountAttribute::unset(INITIAL) };
        (pool.paths.start, pool.start_input) = (INITIAL.into(), path::leaf(INITIAL).into());
    }
    add(reader, pool);
}
