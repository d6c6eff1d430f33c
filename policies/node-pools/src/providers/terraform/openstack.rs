use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Machines, Nodes};
use poolguard_sdk::{Action, Answer, Behaviour, Number, Resource};

use crate::providers::{Provider, Reader, add, add_cluster};

pub const PROVIDER: Provider = Provider {
    name: "OpenStack",
    types: &["openstack_containerinfra_nodegroup_v1", "openstack_containerinfra_cluster_v1"],
    summary: "Autoscaled when it has a maximum. A count that is left out means 1. New bounds must hold the live count.",
    read,
};

const LAYOUT: Layout = Layout {
    provider: "openstack",
    nodes: Nodes::marked(&[("magnum.openstack.org/nodegroup", "POOL")]),
    count: "node_count",
    min: "min_node_count",
    max: "max_node_count",
    autoscaling: Autoscaling::RoomBetweenBounds,
    cluster: "cluster_id",
    machine_type: "flavor_id",
    machines: &Machines {
        zones: &["labels.availability_zone"],
        spot: &[],
        disk_size: &["labels.boot_volume_size"],
        disk_type: &["labels.boot_volume_type"],
        ..Machines::UNKNOWN
    },
    edits: &Edits {
        replaces: &["name", "cluster_id", "flavor_id", "image_id", "labels", "role", "docker_volume_size"],
        ..Edits::NONE
    },
    behaviour: Behaviour { unique_names: true, ..Behaviour::STRICT_BOUNDS },
    ..Layout::DEFAULT
};

/// The cluster's own workers, which have no bounds.
const DEFAULT_GROUP: Layout = Layout {
    min: "",
    max: "",
    autoscaling: Autoscaling::Drift,
    cluster: "id",
    edits: &Edits::NONE,
    behaviour: Behaviour::DEFAULT,
    ..LAYOUT
};

fn read(resource: &Resource, reader: &mut Reader) {
    if resource.kind == "openstack_containerinfra_cluster_v1" {
        add_cluster(reader, resource, &LAYOUT);
        return add(reader, DEFAULT_GROUP.pool(resource));
    }
    let mut pool = LAYOUT.pool(resource);
    // A minimum that is left out is unknown on create, but the maximum is what the autoscaler needs.
    if let Some(after) = &mut pool.after
        && after.max.known().is_some()
        && resource.is_set(LAYOUT.min).is_no()
    {
        after.autoscaled = after.autoscaled.unless_unknown(Answer::Yes);
    }
    if let Some(after) = &mut pool.after
        && (pool.action.creates() || pool.action == Action::Apply)
    {
        after.count = after.count.or(Number::Known(1));
    }
    if pool.count.changes.is_yes() {
        pool.update_details(|details| details.bounds_go_first = true);
    }
    add(reader, pool);
}
