use poolguard_sdk::layout::{Autoscaling, Layout};
use poolguard_sdk::{Answer, Resource};

use crate::providers::{Provider, Reader, add, add_cluster};

pub const PROVIDER: Provider = Provider {
    name: "OpenStack",
    types: &["openstack_containerinfra_nodegroup_v1", "openstack_containerinfra_cluster_v1"],
    summary: "Autoscaled when it has a maximum. A count that is left out means 1, and is enforced.",
    read,
};

const LAYOUT: Layout = Layout {
    provider: "openstack",
    count: "node_count",
    min: "min_node_count",
    max: "max_node_count",
    autoscaling: Autoscaling::RoomBetweenBounds,
    cluster: "cluster_id",
    machine_type: "flavor_id",
    ..Layout::DEFAULT
};

/// The cluster's own workers, which have no bounds.
const DEFAULT_GROUP: Layout = Layout { min: "", max: "", autoscaling: Autoscaling::Drift, cluster: "id", ..LAYOUT };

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
    add(reader, pool);
}
