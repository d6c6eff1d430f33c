use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Machines, Nodes, Spot, Start};
use poolguard_sdk::{Action, Answer, Attr, Behaviour, Hazard, HazardKind, Number, Outcome, Pool, Resource};

use crate::providers::{Provider, Reader, add, add_cluster};

pub const PROVIDER: Provider = Provider {
    name: "Tencent",
    types: &["tencentcloud_kubernetes_node_pool", "tencentcloud_kubernetes_cluster"],
    summary: "Autoscaled by default. Refuses an apply that changes both a bound and the count.",
    read,
};

const LAYOUT: Layout = Layout {
    provider: "tencent",
    nodes: Nodes {
        id: "auto_scaling_group_id",
        ..Nodes::marked(&[("cloud.tencent.com/auto-scaling-group-id", "POOL")])
    },
    count: "desired_capacity",
    live_count: "node_count",
    min: "min_size",
    max: "max_size",
    autoscaling: Autoscaling::Custom(is_autoscaled),
    start: Start::Unknown,
    cluster: "cluster_id",
    machine_type: "auto_scaling_config[0].instance_type",
    machines: &Machines {
        zones: &["zones"],
        subnets: &["subnet_ids"],
        types: &["auto_scaling_config[0].instance_type", "auto_scaling_config[0].backup_instance_types"],
        spot: &[Spot::Equals("auto_scaling_config[0].instance_charge_type", "SPOTPAID")],
        taints: &["taints"],
        disk_size: &["auto_scaling_config[0].system_disk_size"],
        disk_type: &["auto_scaling_config[0].system_disk_type"],
        tags: &["tags"],
        ..Machines::UNKNOWN
    },
    edits: &Edits {
        replaces: &["cluster_id", "vpc_id", "subnet_ids", "auto_scaling_config[0].instance_type"],
        ..Edits::NONE
    },
    behaviour: Behaviour { count_outside_bounds: Outcome::Refused, ..Behaviour::DEFAULT },
    ..Layout::DEFAULT
};

/// The bounds are required, and hold with the switch off too.
fn is_autoscaled(pool: Attr) -> Answer {
    let switch = pool.get("enable_auto_scale");
    if switch.is_set().is_no() { Answer::Yes } else { switch.flag() }
}

fn read(resource: &Resource, reader: &mut Reader) {
    if resource.kind == "tencentcloud_kubernetes_cluster" {
        return add_cluster(reader, resource, &LAYOUT);
    }
    let mut pool = LAYOUT.pool(resource);
    // A count of 0 is not sent on create.
    if let Some(after) = &mut pool.after
        && (pool.action.creates() || pool.action == Action::Apply)
        && after.count == Number::Known(0)
    {
        after.count = Number::Unknown;
    }
    pool.hazards.extend(bounds_beside_count(&pool));
    if resource.before().get("deletion_protection").flag().is_yes() {
        let detail = "the pool has `deletion_protection`, so the provider refuses the delete";
        let help = "Keep the pool. To lose it and its nodes, drain it and apply `deletion_protection = false` first.";
        pool.hazards.push(Hazard::new(HazardKind::Protected, "deletion_protection", detail, help));
    }
    add(reader, pool);
}

fn bounds_beside_count(pool: &Pool) -> Option<Hazard> {
    let (before, after) = (pool.before.as_ref()?, pool.after.as_ref()?);
    let differ = |old: Number, new: Number| old.is_below(new) || new.is_below(old);
    if !pool.count.changes.is_yes() || !differ(before.min, after.min) && !differ(before.max, after.max) {
        return None;
    }
    let detail = "the provider refuses to change a bound and `desired_capacity` in one apply";
    let help = "Leave `desired_capacity` out to keep the live count. To change both, use separate applies, and keep \
                the count within the bounds in each.";
    Some(Hazard::new(HazardKind::Refused, &pool.count.path, detail, help))
}
