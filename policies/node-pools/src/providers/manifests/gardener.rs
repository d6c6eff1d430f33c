use poolguard_sdk::in_dump::BlockedDrain;
use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Machines, Nodes, Pace, Start};
use poolguard_sdk::{Amount, Attr, Behaviour, Drain, EditedAttribute, Effect, Outcome, Pool, Resource};

use super::declared;
use super::paired::Controller;
use crate::providers::control_plane::VersionPaths;
use crate::providers::{Provider, Reader, add, add_cluster_if_deleted};
use crate::version::Version;

pub const PROVIDER: Provider = Provider {
    name: "Gardener",
    types: &["core.gardener.cloud/Shoot"],
    summary: "Worker groups have bounds and no count, and are matched by name.",
    read,
};

const WORKERS: &str = "spec.provider.workers";
const SHOOT_VERSION: &str = "spec.kubernetes.version";
const CONTROL_PLANE: VersionPaths = VersionPaths { written: SHOOT_VERSION, running: "", is_minimum: false };

const LAYOUT: Layout = Layout {
    provider: "gardener",
    nodes: Nodes { blocked_drain: BlockedDrain::Forces, ..Nodes::marked(&[("worker.gardener.cloud/pool", "POOL")]) },
    min: "minimum",
    max: "maximum",
    default_bound: None,
    autoscaling: Autoscaling::RoomBetweenBounds,
    start: Start::Minimum,
    machine_type: "machine.type",
    machines: &Machines {
        zones: &["zones"],
        zones_are_optional: true,
        taints: &["taints"],
        disk_size: &["volume.size"],
        disk_type: &["volume.type"],
        ..Machines::UNKNOWN
    },
    version: "kubernetes.version",
    behaviour: Behaviour { min_above_live: Outcome::Resized, max_below_live: Outcome::Resized, ..Behaviour::DEFAULT },
    ..Layout::DEFAULT
};

const ROLLING: Edits = Edits {
    rolls: &[
        "machine.type",
        "machine.image",
        "volume.type",
        "volume.size",
        "cri.name",
        "kubernetes.kubelet.kubeReserved",
        "kubernetes.kubelet.systemReserved",
        "kubernetes.kubelet.evictionHard",
    ],
    taints: "taints",
    defaults: &[("cri.name", r#""containerd""#)],
    pace: Pace {
        unavailable: &["maxUnavailable"],
        default_unavailable: Some(Amount::Nodes(0)),
        surge: &["maxSurge"],
        default_surge: Some(Amount::Nodes(1)),
        drain: Drain::Proper,
        ..Pace::UNKNOWN
    },
    resize_drain: Drain::Proper,
    delete_drain: Drain::Proper,
    ..Edits::NONE
};

/// The Shoot's kubelet settings hold for each group that has none of its own.
const SHARED_KUBELET: Edits = Edits {
    rolls: &[
        "spec.kubernetes.kubelet.kubeReserved",
        "spec.kubernetes.kubelet.systemReserved",
        "spec.kubernetes.kubelet.evictionHard",
    ],
    ..Edits::NONE
};

const IN_PLACE: Edits = Edits {
    rolls: &[],
    refused: &["machine.type", "machine.image.name", "volume.type", "volume.size", "cri.name"],
    ..ROLLING
};

fn read(shoot: &Resource, reader: &mut Reader) {
    let is_in_place = |worker: Attr| worker.get("updateStrategy").text().is_some_and(|name| name.contains("InPlace"));
    for mut pool in (Controller { edits: &ROLLING, ..Controller::DEFAULT }).pools(shoot, declare) {
        let worker = shoot.after().get(&pool.path);
        if pool.before.is_some() && pool.after.is_some() && worker.get("kubernetes.kubelet").is_set().is_no() {
            pool.record_edits(SHARED_KUBELET.find("", shoot.versions("")), || ROLLING.pace.roll(worker));
        }
        if pool.after.is_none() || !is_in_place(worker) {
            pool.record_edits(new_minor_version(&pool).into_iter().collect(), || ROLLING.pace.roll(worker));
            CONTROL_PLANE.join_own(&mut pool, shoot);
            add(reader, pool);
        }
    }
    if shoot.after().get(WORKERS).items().any(is_in_place) {
        for mut pool in (Controller { edits: &IN_PLACE, ..Controller::DEFAULT }).pools(shoot, declare) {
            if pool.after.is_some() && is_in_place(shoot.after().get(&pool.path)) {
                CONTROL_PLANE.join_own(&mut pool, shoot);
                add(reader, pool);
            }
        }
    }
    add_cluster_if_deleted(reader, shoot);
}

fn declare(shoot: &Resource) -> Vec<Pool> {
    let mut pools = declared::listed_pools(&LAYOUT, shoot, shoot.after(), WORKERS);
    for pool in &mut pools {
        if let Some(state) = pool.after.as_mut().filter(|state| state.version.is_none()) {
            state.version = shoot.after().get(SHOOT_VERSION).text().map(String::from);
            pool.paths.version = SHOOT_VERSION.into();
        }
    }
    pools
}

/// A new minor version rolls the group. A patch version is installed on the running nodes.
fn new_minor_version(pool: &Pool) -> Option<EditedAttribute> {
    let (old, new) = (pool.before.as_ref()?.version.as_ref()?, pool.after.as_ref()?.version.as_ref()?);
    if Version::parse(old)?.parts().get(..2)? == Version::parse(new)?.parts().get(..2)? {
        return None;
    }
    let summary = format!("the Kubernetes version goes from {old} to {new}");
    Some(EditedAttribute { path: pool.paths.version.clone(), summary, effect: Effect::Rolls, certain: true })
}
