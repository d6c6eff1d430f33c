use poolguard_sdk::in_dump::BlockedDrain;
use poolguard_sdk::layout::{Autoscaling, Edits, Layout, LeftOut, Nodes, Start};
use poolguard_sdk::{Answer, Drain, Hazard, HazardKind, Number, Origin, Pool, Resource};

use super::declared;
use super::paired::Controller;
use crate::providers::{Provider, Reader, add};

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
    ..Layout::DEFAULT
};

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
