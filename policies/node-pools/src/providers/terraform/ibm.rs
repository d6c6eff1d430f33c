use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Machines, Nodes};
use poolguard_sdk::{Action, Behaviour, Outcome, Resource};

use crate::providers::{Provider, Reader, add, add_cluster};

pub const PROVIDER: Provider = Provider {
    name: "IBM",
    types: &["ibm_container_vpc_worker_pool", "ibm_container_vpc_cluster"],
    summary: "The count is per zone, and is never reset on an autoscaled pool.",
    read,
};

const LAYOUT: Layout = Layout {
    provider: "ibm",
    nodes: Nodes::marked(&[("ibm-cloud.kubernetes.io/worker-pool-name", "POOL")]),
    count: "worker_count",
    zones: "zones",
    // The bounds are in the autoscaler's own configuration.
    autoscaling: Autoscaling::Custom(|pool| pool.get("autoscale_enabled").flag()),
    name: &["worker_pool_name"],
    cluster: "cluster",
    machine_type: "flavor",
    machines: &Machines { zones: &["zones[*].name"], spot: &[], taints: &["taints"], ..Machines::UNKNOWN },
    edits: &Edits {
        replaces: &[
            "flavor",
            "worker_pool_name",
            "cluster",
            "vpc_id",
            "resource_group_id",
            "secondary_storage",
            "host_pool_id",
        ],
        ..Edits::NONE
    },
    behaviour: Behaviour { count_differs: Outcome::Accepted, ..Behaviour::DEFAULT },
    ..Layout::DEFAULT
};

fn read(resource: &Resource, reader: &mut Reader) {
    if resource.kind == "ibm_container_vpc_cluster" {
        return add_cluster(reader, resource, &LAYOUT);
    }
    let mut pool = LAYOUT.pool(resource);
    if resource.before().get("orphan_on_delete").flag().is_yes() {
        pool.action = match pool.action {
            Action::Delete => Action::Forget,
            action if action.replaces() => Action::CreateAndForget,
            action => action,
        };
    }
    add(reader, pool);
}
