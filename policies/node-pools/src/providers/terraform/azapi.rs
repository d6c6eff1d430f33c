use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Machines, Nodes, Pace, Spot, Start};
use poolguard_sdk::{Answer, Attr, Behaviour, Outcome, Pool, Resource, Unrecognised};

use super::aks;
use crate::providers::{Provider, Reader, add, add_cluster};

pub const PROVIDER: Provider = Provider {
    name: "AKS through AzAPI",
    types: &["azapi_resource"],
    summary: "Reads `agentPools` and their clusters, but not a cluster's own `agentPoolProfiles`. The live count is \
              known only if the body has a `count`.",
    read,
};

const CLUSTER_TYPE: &str = "Microsoft.ContainerService/managedClusters";
const POOL_TYPE: &str = "Microsoft.ContainerService/managedClusters/agentPools";
const VERSION: &str = "body.properties.orchestratorVersion";
const VM_SIZE: &str = "body.properties.vmSize";

const LAYOUT: Layout = Layout {
    provider: "aks",
    nodes: Nodes { taints: "body.properties.nodeTaints", ..aks::LAYOUT.nodes },
    count: "body.properties.count",
    min: "body.properties.minCount",
    max: "body.properties.maxCount",
    autoscaling: Autoscaling::Switch(&["body.properties.enableAutoScaling"]),
    start: Start::Unknown,
    cluster: "parent_id",
    labels: "body.properties.nodeLabels",
    machine_type: VM_SIZE,
    machines: &Machines {
        zones: &["body.properties.availabilityZones"],
        spot: &[Spot::Equals("body.properties.scaleSetPriority", "Spot")],
        disk_size: &["body.properties.osDiskSizeGB"],
        disk_type: &["body.properties.osDiskType"],
        taints: &["body.properties.nodeTaints"],
        tags: &["body.properties.tags"],
        ..*aks::LAYOUT.machines
    },
    version: VERSION,
    edits: &EDITS,
    behaviour: Behaviour { inert_bounds: Outcome::Unverified, ..aks::LAYOUT.behaviour },
    ..Layout::DEFAULT
};

const EDITS: Edits = Edits {
    rolls: &[VERSION],
    // AKS refuses more than this, but its list is not established.
    refused: &[VM_SIZE],
    replaces: &["name", "parent_id"],
    pace: Pace {
        unavailable: &["body.properties.upgradeSettings.maxUnavailable"],
        surge: &["body.properties.upgradeSettings.maxSurge"],
        ..aks::EDITS.pace
    },
    resize_drain: aks::EDITS.resize_drain,
    delete_drain: aks::EDITS.delete_drain,
    ..Edits::NONE
};

const REPLACED_FOR_SIZE: Layout =
    Layout { edits: &Edits { refused: &[], replaces: &["name", "parent_id", VM_SIZE], ..EDITS }, ..LAYOUT };

fn read(resource: &Resource, reader: &mut Reader) {
    let values = if resource.after().is_set().is_no() { resource.before() } else { resource.after() };
    let versioned = values.get("type").text().or(resource.before().get("type").text());
    let Some((kind, _)) = versioned.and_then(|text| text.split_once('@')) else { return };
    if kind.eq_ignore_ascii_case(CLUSTER_TYPE) {
        return add_cluster(reader, resource, &LAYOUT);
    }
    if !kind.eq_ignore_ascii_case(POOL_TYPE) {
        return;
    }
    // Before version 2 of the provider, the body is JSON in a string.
    if values.get("body").text().is_some() {
        return reader.found.unrecognised.push(Unrecognised { resource_id: resource.id, type_: POOL_TYPE.into() });
    }
    let layout = if lists(values.get("replace_triggers_refs"), VM_SIZE) { &REPLACED_FOR_SIZE } else { &LAYOUT };
    let mut pool = layout.pool(resource);
    // AKS has refused to create a pool with no count, so leaving it out is not offered.
    pool.count.remedy = resource.count_attribute(LAYOUT.count).remedy;
    heed_ignored_body(resource, &mut pool);
    aks::apply_mode(&mut pool, values.get("body.properties.mode"));
    add(reader, pool);
}

/// Whether a list of paths within the body holds `path`.
fn lists(paths: Attr, path: &str) -> bool {
    paths.items().any(|listed| listed.text() == path.strip_prefix("body."))
}

/// `ignore_body_changes` is write-only, so a plan does not show what it lists.
fn heed_ignored_body(resource: &Resource, pool: &mut Pool) {
    let paths = resource.after().get("ignore_body_changes");
    if lists(paths, LAYOUT.count) {
        pool.count.exempt = Answer::Yes;
    } else if pool.count.exempt.is_no()
        && pool.count.changes.is_no()
        && paths.items().len() == 0
        && resource.is_set("ignore_body_changes").is_yes()
    {
        pool.count.exempt = Answer::Unknown;
        pool.count.doubt = Some("`ignore_body_changes` may list it".into());
    }
}
