//! Resources that are named like pools, so that silence about them does not read as a pass.

use poolguard_sdk::{Action, Resource, Unrecognised};

use super::{Provider, Reader};

pub const PROVIDER: Provider = Provider {
    name: "Anything else",
    types: &[
        "*_node_pool*",
        "*_nodepool*",
        "*_node_group*",
        "*_nodegroup*",
        "*_worker_pool*",
        "*_agent_pool*",
        "*_machine_pool*",
        "*NodePool",
        "*Nodepool",
        "*NodeGroup",
        "*Nodegroup",
        "*AgentPool",
        "*/MachinePool",
        "*/MachineDeployment",
        "*/MachineSet",
        // Without these exceptions, an unrendered template of one would fail the run.
        "!kafka.strimzi.io/KafkaNodePool",
        "!compute.cnrm.cloud.google.com/ComputeNodeGroup",
        "!compute.gcp.upbound.io/NodeGroup",
        "!compute.gcp.m.upbound.io/NodeGroup",
        "!storagetransfer.gcp.upbound.io/AgentPool",
        "!storagetransfer.gcp.m.upbound.io/AgentPool",
        "!app.terraform.io/AgentPool",
    ],
    summary: "Not checked. Each gets the note `unknown-pool-type`, except pools of brokers, build agents and the like.",
    read,
};

/// How the types start of pools that hold no Kubernetes nodes.
const UNRELATED_STARTS: &[&str] =
    &["tfe_", "azuredevops_", "spacelift_", "app.terraform.io/", "google_compute_", "compute.cnrm.", "compute.gcp."];

/// The services that such pools belong to, in lower case and without separators.
const UNRELATED_SERVICES: &[&str] = &["kafka", "cloudbuild", "cloudrun", "storagetransfer", "containerregistry"];

fn read(resource: &Resource, reader: &mut Reader) {
    if resource.action != Action::Forget && names_a_pool(&resource.kind) && !is_unrelated(&resource.kind) {
        let unrecognised = Unrecognised { resource_id: resource.id, type_: resource.kind.clone() };
        reader.found.unrecognised.push(unrecognised);
    }
}

/// A Terraform type may end in a version, such as `_v3` or `_v1beta1`. Other endings, such as
/// `_attachment`, name something that goes with a pool.
fn names_a_pool(kind: &str) -> bool {
    if kind.contains('/') {
        return true;
    }
    let name = match kind.rsplit_once("_v") {
        Some((name, version)) if version.starts_with(|c: char| c.is_ascii_digit()) && !version.contains('_') => name,
        _ => kind,
    };
    ["pool", "pools", "group", "groups"].iter().any(|ending| name.ends_with(ending))
}

fn is_unrelated(kind: &str) -> bool {
    let joined = kind.to_ascii_lowercase().replace('_', "");
    UNRELATED_STARTS.iter().any(|start| kind.starts_with(start))
        || UNRELATED_SERVICES.iter().any(|service| joined.contains(service))
}
