use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Machines, Nodes, Spot, Start};
use poolguard_sdk::{Action, Answer, Pool, Remedy, Resource};

use super::declared;
use super::paired::Controller;
use crate::providers::control_plane::VersionPaths;
use crate::providers::terraform::aks;
use crate::providers::{Provider, Reader, add, add_cluster_if_deleted};

pub const PROVIDER: Provider = Provider {
    name: "Azure Service Operator",
    types: &["containerservice.azure.com/ManagedClustersAgentPool", "containerservice.azure.com/ManagedCluster"],
    summary: "No remedy for a pinned count is established, so that finding is a note.",
    read,
};

const LAYOUT: Layout = Layout {
    provider: "aks",
    nodes: Nodes { taints: "nodeTaints", ..aks::LAYOUT.nodes },
    count: "count",
    min: "minCount",
    max: "maxCount",
    autoscaling: Autoscaling::Switch(&["enableAutoScaling"]),
    start: Start::Unknown,
    name: &["azureName", "name"],
    cluster: "owner.name",
    labels: "nodeLabels",
    machine_type: "vmSize",
    machines: &Machines {
        zones: &["availabilityZones"],
        spot: &[Spot::Equals("scaleSetPriority", "Spot")],
        disk_size: &["osDiskSizeGB"],
        disk_type: &["osDiskType"],
        taints: &["nodeTaints"],
        tags: &["tags"],
        ..*aks::LAYOUT.machines
    },
    version: "orchestratorVersion",
    ..Layout::DEFAULT
};

const CONTROLLER: Controller = Controller {
    // AKS refuses more than this, but its list is not established.
    edits: &Edits { rolls: &["orchestrator_version"], refused: &["vm_size"], replaces: &[], ..aks::EDITS },
    spec: "spec",
    camel_case: true,
    survives: |object| match object.get(RECONCILE_POLICY).text() {
        Some("detach-on-delete" | "skip") => Some("its reconcile policy leaves the pool in Azure"),
        _ => None,
    },
    ..Controller::DEFAULT
};

const RECONCILE_POLICY: &str = r#"metadata.annotations["serviceoperator.azure.com/reconcile-policy"]"#;

const CLUSTER_VERSION: VersionPaths =
    VersionPaths { written: "spec.kubernetesVersion", running: "status.currentKubernetesVersion", is_minimum: false };

fn read(object: &Resource, reader: &mut Reader) {
    for mut pool in CONTROLLER.pools(object, declare) {
        // Whether AKS deletes a pool that its cluster stops listing is not established.
        if pool.action == Action::Delete && object.action == Action::Update {
            pool.action = Action::Forget;
        }
        if pool.path.is_empty() {
            CLUSTER_VERSION.join_named(&mut pool, object, "containerservice.azure.com/ManagedCluster");
        } else {
            CLUSTER_VERSION.join_own(&mut pool, object);
        }
        add(reader, pool);
    }
    add_cluster_if_deleted(reader, object);
}

fn declare(object: &Resource) -> Vec<Pool> {
    if object.kind.ends_with("AgentPool") {
        return vec![pool(object, "spec")];
    }
    let mut pools = Vec::new();
    for index in 0..object.after().get("spec.agentPoolProfiles").items().len() {
        let path = format!("spec.agentPoolProfiles[{index}]");
        let pool = pool(object, &path);
        pools.push(Pool { path, ..pool });
    }
    pools
}

fn pool(object: &Resource, prefix: &str) -> Pool {
    let mut pool = declared::pool(&LAYOUT, object, prefix, object.after().get(prefix));
    aks::apply_mode(&mut pool, object.after().get(prefix).get("mode"));
    if object.action == Action::Update && object.after().get(RECONCILE_POLICY).text() == Some("skip") {
        pool.action = Action::NoOp;
    }
    if pool.autoscaled().is_no() {
        return pool;
    }
    pool.count.exempt = Answer::Unknown;
    pool.count.doubt = Some("the operator sends it with each update, and what AKS then does is unverified".into());
    pool.count.remedy = Remedy::advice(
        "Try it without `count` on a test cluster first: AKS has refused to create a pool that has none.",
    );
    pool
}
