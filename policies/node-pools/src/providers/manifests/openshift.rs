use poolguard_sdk::in_dump::BlockedDrain;
use poolguard_sdk::layout::{Autoscaling, Edits, Layout, LeftOut, Machines, Nodes, Spot, Start};
use poolguard_sdk::whole::Profile;
use poolguard_sdk::{Answer, Attr, Drain, Hazard, HazardKind, Number, Origin, Pool, Resource};

use super::declared;
use super::paired::Controller;
use crate::providers::{Provider, Reader, add, aws_disk};

pub const PROVIDER: Provider = Provider {
    name: "OpenShift",
    types: &["machine.openshift.io/MachineSet"],
    summary: "Autoscaled when a MachineAutoscaler targets it. Edits of the template reach only new machines.",
    read,
};

pub const AUTOSCALER: &str = "autoscaling.openshift.io/MachineAutoscaler";

/// A live MachineSet shows its MachineAutoscaler's bounds as annotations.
const MAX: &str = r#"metadata.annotations["machine.openshift.io/cluster-api-autoscaler-node-group-max-size"]"#;

const LAYOUT: Layout = Layout {
    provider: "openshift",
    nodes: Nodes {
        taints: "spec.template.spec.taints",
        blocked_drain: BlockedDrain::Waits,
        ..Nodes::marked(&[("machine.openshift.io/machine", "POOL-*")])
    },
    count: "spec.replicas",
    min: r#"metadata.annotations["machine.openshift.io/cluster-api-autoscaler-node-group-min-size"]"#,
    max: MAX,
    autoscaling: Autoscaling::Block(MAX),
    start: Start::Unknown,
    cluster: r#"metadata.labels["machine.openshift.io/cluster-api-cluster"]"#,
    labels: "spec.template.spec.metadata.labels",
    machine_type: "spec.template.spec.providerSpec.value.instanceType",
    machines: &Machines { taints: &["spec.template.spec.taints"], refine: read_provider_spec, ..Machines::UNKNOWN },
    ..Layout::DEFAULT
};

/// Below `providerSpec.value`.
const AWS: Machines = Machines {
    zones: &["placement.availabilityZone"],
    spot: &[Spot::Written("spotMarketOptions"), Spot::Equals("marketType", "Spot")],
    tags: &["tags"],
    ..Machines::UNKNOWN
};

const AZURE: Machines = Machines {
    zones: &["zone"],
    zones_are_optional: true,
    types: &["vmSize"],
    spot: &[Spot::Written("spotVMOptions")],
    disk_size: &["osDisk.diskSizeGB"],
    disk_type: &["osDisk.managedDisk.storageAccountType"],
    tags: &["tags"],
    ..Machines::UNKNOWN
};

const GCP: Machines = Machines {
    zones: &["zone"],
    types: &["machineType"],
    spot: &[Spot::Flag("preemptible"), Spot::Equals("provisioningModel", "Spot")],
    disk_size: &["disks[0].sizeGb"],
    disk_type: &["disks[0].type"],
    tags: &["labels"],
    ..Machines::UNKNOWN
};

fn read_provider_spec(set: Attr, profile: &mut Profile) {
    let spec = set.get("spec.template.spec.providerSpec.value");
    for (sign, machines) in [("instanceType", AWS), ("vmSize", AZURE), ("machineType", GCP)] {
        if spec.get(sign).is_set().is_yes() {
            machines.read(spec, profile);
        }
    }
    aws_disk::read(spec.camel_case().get("block_devices"), profile);
}

const CONTROLLER: Controller = Controller {
    edits: &Edits {
        refused: &["spec.selector"],
        left_out: LeftOut::Empty,
        resize_drain: Drain::Proper,
        delete_drain: Drain::Proper,
        ..Edits::NONE
    },
    dropped_count: Some(1),
    reads_related: true,
    ..Controller::DEFAULT
};

fn read(object: &Resource, reader: &mut Reader) {
    for pool in CONTROLLER.pools(object, |version| vec![declare(version)]) {
        add(reader, pool);
    }
}

fn declare(object: &Resource) -> Pool {
    let root = object.after();
    let mut pool = declared::pool(&LAYOUT, object, "", root);
    add_autoscaler(&mut pool, object);
    let help = "Stop applying `replicas`. Removing it can reset a running MachineSet to 1, so first have the tool \
                that applies it leave the field alone. In Argo CD:\n\n\
                ignoreDifferences:\n  - {group: machine.openshift.io, kind: MachineSet, jsonPointers: [/spec/replicas]}\n\
                syncPolicy:\n  syncOptions: [RespectIgnoreDifferences=true]";
    pool.count.remedy.help = help.into();
    // A cluster fills in `replicas`, so there it is pinned only if someone applied it.
    if !declared::shows_writers(object) {
        declared::doubt_writer(&mut pool);
    } else if object.origin != Origin::File && declared::last_applied(object, LAYOUT.count) == Number::Unset {
        pool.count.configured = Answer::No;
    }
    declared::compare_count(&mut pool, root.get("status.replicas").number());
    pool
}

fn add_autoscaler(pool: &mut Pool, object: &Resource) {
    let (Some(name), Some(state)) = (object.name(), &mut pool.after) else { return };
    let filter = ("spec.scaleTargetRef.name", name);
    match &object.nearest(AUTOSCALER, Some(filter), |other| other.may_be_in(object.namespace()))[..] {
        [] => {}
        [autoscaler] => {
            let bounds = ["spec.minReplicas", "spec.maxReplicas"];
            [state.min, state.max] = bounds.map(|path| autoscaler.after().get(path).number());
            [pool.paths.min, pool.paths.max] = bounds.map(|path| autoscaler.path_from_outside(path));
            state.autoscaled = Answer::Yes;
            if state.max == Number::Known(0) {
                let (detail, help) = ("a `maxReplicas` of 0 is refused", "Set it to 1 or more.");
                pool.hazards.push(Hazard::new(HazardKind::MalformedBounds, &pool.paths.max, detail, help));
            }
        }
        _ => (state.autoscaled, state.min, state.max) = (Answer::Unknown, Number::Unknown, Number::Unknown),
    }
}
