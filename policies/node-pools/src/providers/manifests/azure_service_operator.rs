use poolguard_sdk::layout::{Autoscaling, Layout, Start};
use poolguard_sdk::{Answer, Pool, Remedy, Resource};

use super::declared;
use crate::providers::terraform::aks;
use crate::providers::{Provider, Reader, add};

pub const PROVIDER: Provider = Provider {
    name: "Azure Service Operator",
    types: &["containerservice.azure.com/ManagedClustersAgentPool", "containerservice.azure.com/ManagedCluster"],
    summary: "No remedy for a pinned count is established, so that finding is a note.",
    read,
};

const LAYOUT: Layout = Layout {
    provider: "aks",
    count: "count",
    min: "minCount",
    max: "maxCount",
    autoscaling: Autoscaling::Switch(&["enableAutoScaling"]),
    start: Start::Unknown,
    name: &["azureName", "name"],
    cluster: "owner.name",
    labels: "nodeLabels",
    machine_type: "vmSize",
    ..Layout::DEFAULT
};

fn read(object: &Resource, reader: &mut Reader) {
    if object.kind.ends_with("AgentPool") {
        return add(reader, pool(object, "spec"));
    }
    for index in 0..object.after().get("spec.agentPoolProfiles").items().len() {
        let path = format!("spec.agentPoolProfiles[{index}]");
        let pool = pool(object, &path);
        add(reader, Pool { path, ..pool });
    }
}

fn pool(object: &Resource, prefix: &str) -> Pool {
    let mut pool = declared::pool(&LAYOUT, object, prefix, object.after().get(prefix));
    aks::apply_mode(&mut pool, object.after().get(prefix).get("mode"));
    pool.count.exempt = Answer::Unknown;
    pool.count.doubt = Some("the operator sends it with each update, and what AKS then does is unverified".into());
    pool.count.remedy = Remedy::advice(
        "Try it without `count` on a test cluster first: AKS has refused to create a pool that has none.",
    );
    pool
}
