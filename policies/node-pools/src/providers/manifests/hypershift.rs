use poolguard_sdk::in_dump::BlockedDrain;
use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Machines, Nodes, Pace, Spot, Start};
use poolguard_sdk::{Amount, Answer, Behaviour, Drain, Number, Outcome, Pool, Resource};

use super::declared;
use super::paired::Controller;
use crate::providers::{Provider, Reader, add};

pub const PROVIDER: Provider = Provider {
    name: "HyperShift",
    types: &["hypershift.openshift.io/NodePool"],
    summary: "Refuses `replicas` beside `autoScaling`. With neither, the pool has no nodes.",
    read,
};

const LAYOUT: Layout = Layout {
    provider: "hypershift",
    nodes: Nodes {
        taints: "taints",
        blocked_drain: BlockedDrain::Waits,
        drain_timeouts: &["nodeDrainTimeout"],
        ..Nodes::marked(&[("hypershift.openshift.io/nodePool", "POOL")])
    },
    count: "replicas",
    min: "autoScaling.min",
    max: "autoScaling.max",
    autoscaling: Autoscaling::Block("autoScaling"),
    start: Start::Minimum,
    cluster: "clusterName",
    labels: "nodeLabels",
    machine_type: "platform.aws.instanceType",
    machines: &Machines {
        zones: &["platform.azure.availabilityZone"],
        subnets: &["platform.aws.subnet"],
        types: &["platform.azure.vmSize"],
        spot: &[Spot::Equals("platform.aws.placement.marketType", "Spot")],
        taints: &["taints"],
        disk_size: &["platform.aws.rootVolume.size", "platform.azure.osDisk.sizeGiB"],
        disk_type: &["platform.aws.rootVolume.type", "platform.azure.osDisk.diskStorageAccountType"],
        tags: &["platform.aws.resourceTags"],
        ..Machines::UNKNOWN
    },
    behaviour: Behaviour { min_above_live: Outcome::Resized, max_below_live: Outcome::Resized, ..Behaviour::DEFAULT },
    ..Layout::DEFAULT
};

const EDITS: Edits = Edits {
    rolls: &["release", "config", "tuningConfig", "platform"],
    refused: &["clusterName", "arch", "management.upgradeType"],
    in_place: &["platform.aws.resourceTags"],
    defaults: &[("arch", r#""amd64""#), ("config", "null"), ("tuningConfig", "null")],
    pace: Pace {
        unavailable: &["management.replace.rollingUpdate.maxUnavailable", "management.inPlace.maxUnavailable"],
        default_unavailable: Some(Amount::Nodes(0)),
        surge: &["management.replace.rollingUpdate.maxSurge"],
        default_surge: Some(Amount::Nodes(1)),
        drain: Drain::Proper,
        ..Pace::UNKNOWN
    },
    resize_drain: Drain::Proper,
    delete_drain: Drain::Proper,
    ..Edits::NONE
};

const IN_PLACE: Edits = Edits { pace: Pace { default_unavailable: None, default_surge: None, ..EDITS.pace }, ..EDITS };

fn read(object: &Resource, reader: &mut Reader) {
    let management = object.after().get("spec.management");
    let edits = match (management.get("upgradeType").text(), management.get("replace.strategy").text()) {
        (Some("InPlace"), _) => &IN_PLACE,
        (_, Some("OnDelete")) => &Edits { rolls: &[], ..EDITS },
        _ => &EDITS,
    };
    let controller = Controller { edits, spec: "spec", ..Controller::DEFAULT };
    for pool in controller.pools(object, |version| vec![declare(version)]) {
        add(reader, pool);
    }
}

fn declare(object: &Resource) -> Pool {
    let spec = object.after().get("spec");
    let mut pool = declared::pool(&LAYOUT, object, "spec", spec);
    pool.count.remedy = declared::remove_count(&pool.count.path, spec.get(LAYOUT.count), "Remove `replicas`.");
    if pool.autoscaled().is_yes() {
        (pool.behaviour.count_pinned, pool.behaviour.count_differs) = (Outcome::Refused, Outcome::Refused);
    }
    if spec.get("platform.type").text().is_some_and(|platform| !matches!(platform, "AWS" | "Azure")) {
        pool.behaviour.zero_min = Outcome::Refused;
    }
    // Leaving out both is the same as writing `replicas: 0`.
    if let Some(state) = &mut pool.after
        && state.autoscaled.is_no()
        && pool.count.configured.is_no()
    {
        (state.count, pool.count.after, pool.count.configured) = (Number::Known(0), Number::Known(0), Answer::Yes);
    }
    declared::compare_count(&mut pool, object.after().get("status.replicas").number());
    pool
}
