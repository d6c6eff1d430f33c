use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Machines, Nodes, Start};
use poolguard_sdk::{Action, Answer, Behaviour, Resource};

use crate::providers::{Provider, Reader, add, add_cluster};

pub const PROVIDER: Provider = Provider {
    name: "OVH",
    types: &["ovh_cloud_project_kube_nodepool", "ovh_cloud_project_kube"],
    summary: "Sends the stored count with every update, and refuses one outside the bounds, with autoscaling off too.",
    read,
};

const SWITCH: &str = "autoscale";

const LAYOUT: Layout = Layout {
    provider: "ovh",
    nodes: Nodes::marked(&[("nodepool", "POOL")]),
    count: "desired_nodes",
    min: "min_nodes",
    max: "max_nodes",
    default_bound: None,
    // The bounds hold with the switch off too.
    autoscaling: Autoscaling::Custom(|pool| pool.get(SWITCH).flag()),
    start: Start::Unknown,
    cluster: "kube_id",
    labels: "template[0].metadata[0].labels",
    machine_type: "flavor_name",
    machines: &Machines { zones: &["availability_zones"], taints: &["template[0].spec[0].taints"], ..Machines::PLAIN },
    edits: &Edits {
        replaces: &[
            "name",
            "flavor_name",
            "anti_affinity",
            "monthly_billed",
            "availability_zones",
            "kube_id",
            "service_name",
        ],
        ..Edits::NONE
    },
    behaviour: Behaviour::STRICT_BOUNDS,
    ..Layout::DEFAULT
};

fn read(resource: &Resource, reader: &mut Reader) {
    if resource.kind == "ovh_cloud_project_kube" {
        return add_cluster(reader, resource, &LAYOUT);
    }
    let mut pool = LAYOUT.pool(resource);
    if let Some(after) = &mut pool.after {
        // A switch that nothing sets is off, though the plan leaves it to the API.
        if resource.after().get(SWITCH).is_unknown() && resource.is_set(SWITCH).is_no() {
            after.autoscaled = Answer::No;
        }
        // Bounds that are removed from the configuration stay in force.
        if let Some(before) = &pool.before
            && pool.action == Action::Update
        {
            (after.min, after.max) = (after.min.or(before.min), after.max.or(before.max));
        }
    }
    add(reader, pool);
}
