use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Machines, Spot, Start};
use poolguard_sdk::{Action, Behaviour, Hazard, HazardKind, Outcome, Pool, Remedy, Resource};

use crate::providers::{Provider, Reader, add, add_cluster};

pub const PROVIDER: Provider = Provider {
    name: "ROSA",
    types: &["rhcs_machine_pool", "rhcs_hcp_machine_pool", "rhcs_cluster_rosa_classic", "rhcs_cluster_rosa_hcp"],
    summary: "Takes a count or autoscaling, never both. A new machine type plans as an update, and fails at apply.",
    read,
};

const CLASSIC: Layout = Layout {
    provider: "rosa",
    count: "replicas",
    min: "min_replicas",
    max: "max_replicas",
    autoscaling: Autoscaling::Switch(&["autoscaling_enabled"]),
    start: Start::Minimum,
    cluster: "cluster",
    machine_type: "machine_type",
    machines: &Machines {
        zones: &["availability_zone", "availability_zones"],
        subnets: &["subnet_id"],
        spot: &[Spot::Flag("use_spot_instances")],
        taints: &["taints"],
        disk_size: &["disk_size"],
        tags: &["aws_tags"],
        ..Machines::UNKNOWN
    },
    edits: &Edits {
        refused: &[
            "cluster",
            "name",
            "machine_type",
            "disk_size",
            "multi_availability_zone",
            "availability_zone",
            "subnet_id",
            "use_spot_instances",
            "max_spot_price",
            "aws_additional_security_group_ids",
            "aws_tags",
        ],
        ..Edits::NONE
    },
    behaviour: Behaviour { inert_bounds: Outcome::Refused, ..Behaviour::DEFAULT },
    ..Layout::DEFAULT
};

const HOSTED: Layout = Layout {
    live_count: "status.current_replicas",
    min: "autoscaling.min_replicas",
    max: "autoscaling.max_replicas",
    autoscaling: Autoscaling::Switch(&["autoscaling.enabled"]),
    machine_type: "aws_node_pool.instance_type",
    machines: &Machines {
        spot: &[Spot::Flag("aws_node_pool.use_spot_instances")],
        disk_size: &["aws_node_pool.disk_size"],
        tags: &["aws_node_pool.tags"],
        ..*CLASSIC.machines
    },
    version: "version",
    edits: &Edits {
        rolls: &["version"],
        refused: &[
            "cluster",
            "name",
            "subnet_id",
            "aws_node_pool.instance_type",
            "aws_node_pool.disk_size",
            "aws_node_pool.tags",
            "aws_node_pool.additional_security_group_ids",
        ],
        ..Edits::NONE
    },
    ..CLASSIC
};

/// A count that is written is exact, also where it is 0.
const HOSTED_FIXED: Layout = Layout { start: Start::CountRequired, ..HOSTED };

fn read(resource: &Resource, reader: &mut Reader) {
    let has_count = resource.after().get("replicas").number().known().is_some();
    let layout = match resource.kind.as_str() {
        "rhcs_machine_pool" => &CLASSIC,
        "rhcs_hcp_machine_pool" if has_count => &HOSTED_FIXED,
        "rhcs_hcp_machine_pool" => &HOSTED,
        _ => return add_cluster(reader, resource, &CLASSIC),
    };
    let mut pool = layout.pool(resource);
    // An update plans as unknown what the provider computes, which is no edit.
    pool.hazards.retain(|hazard| hazard.certain || !resource.is_set(&hazard.path).is_no());
    if pool.autoscaled().is_yes() {
        pool.behaviour.count_pinned = Outcome::Refused;
        pool.count.remedy = Remedy::advice("Remove `replicas`. The autoscaler then sizes the pool.");
    }
    if let (Some(before), Some(after)) = (&mut pool.before, &pool.after)
        && before.version != after.version
        && let Some(running) = resource.before().get("current_version").text()
    {
        before.version = Some(running.into());
    }
    if pool.after.is_some() && pool.action != Action::NoOp {
        pool.hazards.extend(no_size(resource, &pool).or_else(|| uneven_zones(resource, &pool)));
    }
    add(reader, pool);
}

fn no_size(resource: &Resource, pool: &Pool) -> Option<Hazard> {
    if !pool.autoscaled().is_no() || !resource.after().get("replicas").is_set().is_no() {
        return None;
    }
    let detail = "the provider refuses a pool with neither `replicas` nor autoscaling";
    let help = "Turn autoscaling on, or set `replicas` to the number of nodes that it should have.";
    Some(Hazard::new(HazardKind::Refused, "replicas", detail, help))
}

fn uneven_zones(resource: &Resource, pool: &Pool) -> Option<Hazard> {
    let values = resource.after();
    if !values.get("multi_availability_zone").flag().is_yes() {
        return None;
    }
    for path in [&pool.count.path, &pool.paths.min, &pool.paths.max] {
        if let Some(count) = values.get(path).number().known()
            && count % 3 != 0
        {
            let detail = format!("`{path}` is {count}, and a pool over three zones needs a multiple of 3");
            let help = format!("Set it to {}.", count.div_ceil(3).saturating_mul(3));
            return Some(Hazard::new(HazardKind::Refused, path, detail, help));
        }
    }
    None
}
