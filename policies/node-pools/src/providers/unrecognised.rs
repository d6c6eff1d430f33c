//! Resources that are named like pools, so that silence about them does not read as a pass.

use poolguard_sdk::{Action, Resource, Unrecognised};

use super::{Provider, Reader};

pub const PROVIDER: Provider = Provider {
    name: "Anything else",
    types: &[
        "*_node_pool",
        "*_node_pools",
        "*_nodepool",
        "*_node_group",
        "*_nodegroup",
        "*_worker_pool",
        "*_agent_pool",
        "*_machine_pool",
        "*NodePool",
        "*Nodepool",
        "*NodeGroup",
        "*Nodegroup",
        "*AgentPool",
        "*/MachinePool",
        "*/MachineDeployment",
        "*/MachineSet",
    ],
    summary: "Not checked. Each gets the note `unknown-pool-type`.",
    read,
};

/// Pools of build agents and the like, which hold no Kubernetes nodes.
const UNRELATED: &[&str] =
    &["tfe_", "azuredevops_", "google_cloudbuild_", "google_cloud_run_", "google_compute_", "spacelift_"];

fn read(resource: &Resource, reader: &mut Reader) {
    let is_unrelated = UNRELATED.iter().any(|prefix| resource.kind.starts_with(prefix));
    if !is_unrelated && resource.action != Action::Forget {
        let unrecognised = Unrecognised { resource_id: resource.id, type_: resource.kind.clone() };
        reader.found.unrecognised.push(unrecognised);
    }
}
