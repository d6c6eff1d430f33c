use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Machines, Nodes, Spot, Start};
use poolguard_sdk::whole::{Fact, Profile};
use poolguard_sdk::{Answer, Attr, Behaviour, Drain, Outcome, Pool, Resource, Value, json};

use super::declared;
use super::paired::Controller;
use crate::providers::{Provider, Reader, add};

pub const PROVIDER: Provider = Provider {
    name: "kOps",
    types: &["kops.k8s.io/InstanceGroup"],
    summary: "Has bounds and no count. Edits wait for `kops rolling-update`.",
    read,
};

const LAYOUT: Layout = Layout {
    provider: "kops",
    nodes: Nodes { taints: "taints", ..Nodes::marked(&[("kops.k8s.io/instancegroup", "POOL")]) },
    min: "minSize",
    max: "maxSize",
    default_bound: None,
    autoscaling: Autoscaling::RoomBetweenBounds,
    start: Start::Minimum,
    labels: "nodeLabels",
    machine_type: "machineType",
    machines: &Machines {
        zones: &["zones"],
        subnets: &["subnets"],
        types: &["mixedInstancesPolicy.instances"],
        spot: &[
            Spot::Written("maxPrice"),
            Spot::OnDemandPercent("mixedInstancesPolicy.onDemandAboveBase"),
            Spot::Equals("gcpProvisioningModel", "SPOT"),
        ],
        taints: &["taints"],
        disk_size: &["rootVolumeSize", "rootVolume.size"],
        disk_type: &["rootVolumeType", "rootVolume.type"],
        tags: &["cloudLabels"],
        refine: widen_types,
        ..Machines::UNKNOWN
    },
    behaviour: Behaviour { min_above_live: Outcome::Resized, max_below_live: Outcome::Resized, ..Behaviour::DEFAULT },
    ..Layout::DEFAULT
};

const CONTROLLER: Controller =
    Controller { edits: &Edits { delete_drain: Drain::Skipped, ..Edits::NONE }, spec: "spec", ..Controller::DEFAULT };

fn read(object: &Resource, reader: &mut Reader) {
    for pool in CONTROLLER.pools(object, |version| declare(version).into_iter().collect()) {
        add(reader, pool);
    }
}

fn declare(object: &Resource) -> Option<Pool> {
    let written = object.after().get("spec");
    let role = written.get("role").text();
    if role == Some("Bastion") {
        return None;
    }
    // The defaults are established for AWS, whose machine types have a dot.
    let is_on_aws = written.get("machineType").text().is_some_and(|name| name.contains('.'));
    let has_defaults = is_on_aws && role == Some("Node") && written.get("manager").text() != Some("Karpenter");
    let defaults = if has_defaults { json!({"minSize": 2, "maxSize": 2}) } else { Value::Null };
    let spec = declared::overlay(&defaults, written.json());
    let mut pool = declared::pool(&LAYOUT, object, "spec", Attr::new(&spec, &Value::Null));
    let state = pool.after.as_mut()?;
    state.cluster.name = object.after().get(r#"metadata.labels["kops.k8s.io/cluster"]"#).text().map(String::from);
    if spec["autoscale"] == false {
        state.autoscaled = Answer::No;
    }
    Some(pool)
}

/// `machineType` may list several, with commas, and requirements let the cloud choose.
fn widen_types(group: Attr, profile: &mut Profile) {
    if let [Fact::Known(listed)] = &profile.machine_types[..] {
        profile.machine_types = listed.split(',').map(|name| Fact::Known(name.trim().into())).collect();
    }
    if !group.get("mixedInstancesPolicy.instanceRequirements").is_set().is_no() {
        profile.machine_types = vec![Fact::Unknown];
    }
}
