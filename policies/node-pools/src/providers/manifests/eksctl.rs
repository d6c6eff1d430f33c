use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Machines, Nodes, Pace, Spot};
use poolguard_sdk::whole::Fact;
use poolguard_sdk::{Action, Answer, Attr, Behaviour, Number, Outcome, Pool, Resource};

use super::declared;
use super::paired::Controller;
use crate::providers::{Provider, Reader, add, node_template_tags};

pub const PROVIDER: Provider = Provider {
    name: "eksctl",
    types: &["eksctl.io/ClusterConfig"],
    summary: "Uses the count only on create, and refuses one outside the bounds.",
    read,
};

const LAYOUT: Layout = Layout {
    provider: "eks",
    nodes: Nodes {
        cluster_mark: "alpha.eksctl.io/cluster-name",
        ..Nodes::marked(&[("alpha.eksctl.io/nodegroup-name", "POOL"), ("eks.amazonaws.com/nodegroup", "POOL")])
    },
    count: "desiredCapacity",
    min: "minSize",
    max: "maxSize",
    autoscaling: Autoscaling::Custom(is_autoscaled),
    machine_type: "instanceType",
    machines: &Machines {
        zones: &["availabilityZones"],
        subnets: &["subnets"],
        types: &["instanceTypes", "instancesDistribution.instanceTypes"],
        spot: &[Spot::Flag("spot"), Spot::OnDemandPercent("instancesDistribution.onDemandPercentageAboveBaseCapacity")],
        taints: &["taints"],
        disk_size: &["volumeSize"],
        disk_type: &["volumeType"],
        tags: &["tags"],
        refine: |group, profile| {
            // A selector adds types when the group is made.
            if !group.get("instanceSelector").is_set().is_no() {
                profile.machine_types = vec![Fact::Unknown];
            }
        },
        ..Machines::UNKNOWN
    },
    behaviour: Behaviour { count_differs: Outcome::Accepted, ..Behaviour::STRICT_BOUNDS },
    ..Layout::DEFAULT
};

const DEFAULT_SIZE: Number = Number::Known(2);

fn is_autoscaled(group: Attr) -> Answer {
    group.get("iam.withAddonPolicies.autoScaler").flag().or(Answer::Unknown)
}

/// Nothing reconciles the file, so a change of it does nothing to a group that exists.
const CONTROLLER: Controller = Controller {
    edits: &Edits {
        never_sent: &["instanceType", "instanceTypes", "amiFamily", "volumeSize", "volumeType", "spot"],
        pace: Pace {
            unavailable: &["updateConfig.maxUnavailable"],
            unavailable_percent: "updateConfig.maxUnavailablePercentage",
            ..Pace::UNKNOWN
        },
        ..Edits::NONE
    },
    survives: |_| Some("eksctl deletes a group only when it is told to"),
    ..Controller::DEFAULT
};

fn read(config: &Resource, reader: &mut Reader) {
    for mut pool in CONTROLLER.pools(config, declare) {
        if pool.before.is_some() && pool.after.is_some() {
            leave_alone(&mut pool);
        }
        add(reader, pool);
    }
}

fn leave_alone(pool: &mut Pool) {
    // eksctl refuses the whole file for a count outside the bounds, as it does for a new group.
    if pool.excludes(pool.count.after) {
        (pool.action, pool.before) = (Action::Create, None);
        if let Some(after) = &mut pool.after {
            after.count = pool.count.after;
        }
        return;
    }
    if pool.action == Action::Update {
        pool.action = Action::NoOp;
        // The file may be edited to match a group that was made again by hand.
        pool.update_details(|details| details.edits.iter_mut().for_each(|edit| edit.certain = false));
    }
}

fn declare(config: &Resource) -> Vec<Pool> {
    let mut pools = Vec::new();
    for list in ["nodeGroups", "managedNodeGroups"] {
        for (index, group) in config.after().get(list).items().enumerate() {
            let path = format!("{list}[{index}]");
            let mut pool = declared::pool(&LAYOUT, config, &path, group);
            (pool.path, pool.action, pool.count.exempt) = (path, Action::Create, Answer::Yes);
            if let Some(after) = &mut pool.after {
                after.cluster.name = config.after().get("metadata.name").text().map(String::from);
                after.min = after.min.or(after.count).or(DEFAULT_SIZE);
                after.max = after.max.or(after.count).or(after.min);
                after.count = after.count.or(after.min);
            }
            node_template_tags::check_eksctl_group(&mut pool, group, list == "managedNodeGroups");
            pools.push(pool);
        }
    }
    pools
}
