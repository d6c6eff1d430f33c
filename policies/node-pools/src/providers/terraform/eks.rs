use poolguard_sdk::in_dump::BlockedDrain;
use poolguard_sdk::layout::{Autoscaling, ClusterLayout, Edits, Layout, Machines, Nodes, Pace, Spot};
use poolguard_sdk::{
    Action, Amount, Attr, Behaviour, Concern, ConcernKind, Drain, Hazard, HazardKind, Pool, Resource, path,
};

use super::{eks_auto_mode, launch_template};
use crate::providers::control_plane::{ClusterResource, VersionPaths};
use crate::providers::{Provider, Reader, add, aws_commands, node_template_tags};
use crate::version::Version;

pub const PROVIDER: Provider = Provider {
    name: "EKS",
    types: &["aws_eks_node_group", "aws_eks_cluster"],
    summary: "Autoscaled when the minimum is below the maximum. Refuses a count outside the bounds. \
              The built-in pools of Auto Mode are read from the cluster.",
    read,
};

const TEMPLATE_VERSION: &str = "launch_template[0].version";

pub const LAYOUT: Layout = Layout {
    provider: "eks",
    nodes: Nodes {
        cluster_mark: "alpha.eksctl.io/cluster-name",
        zones_name_region: true,
        blocked_drain: BlockedDrain::Fails,
        ..Nodes::marked(&[("eks.amazonaws.com/nodegroup", "POOL")])
    },
    count: "scaling_config[0].desired_size",
    min: "scaling_config[0].min_size",
    max: "scaling_config[0].max_size",
    default_bound: None,
    autoscaling: Autoscaling::RoomBetweenBounds,
    name: &["node_group_name"],
    name_prefix: "node_group_name_prefix",
    cluster: "cluster_name",
    region: "region",
    machine_type: "instance_types[0]",
    machines: &Machines {
        subnets: &["subnet_ids", "subnets"],
        spot: &[Spot::Equals("capacity_type", "SPOT")],
        taints: &["taint", "taints"],
        disk_size: &["disk_size"],
        tags: &["tags_all", "tags"],
        ..Machines::UNKNOWN
    },
    version: "version",
    edits: &EDITS,
    resize_command: "aws eks update-nodegroup-config --region REGION --cluster-name CLUSTER \
                     --nodegroup-name POOL --scaling-config minSize=COUNT,maxSize=MAX,desiredSize=COUNT",
    behaviour: Behaviour { unique_names: true, ..Behaviour::STRICT_BOUNDS },
    ..Layout::DEFAULT
};

pub const EDITS: Edits = Edits {
    rolls: &["version", "release_version", TEMPLATE_VERSION],
    taints: "taint",
    replaces: &[
        "cluster_name",
        "node_group_name",
        "node_group_name_prefix",
        "node_role_arn",
        "subnet_ids",
        "instance_types",
        "ami_type",
        "capacity_type",
        "disk_size",
        "remote_access",
        "launch_template",
    ],
    defaults: &[("remote_access", "null"), ("launch_template", "null")],
    chosen: &[("capacity_type", r#""ON_DEMAND""#)],
    pace: Pace {
        unavailable: &["update_config[0].max_unavailable"],
        unavailable_percent: "update_config[0].max_unavailable_percentage",
        default_unavailable: Some(Amount::Nodes(1)),
        drain: Drain::Proper,
        forced_by: "force_update_version",
        ..Pace::UNKNOWN
    },
    resize_drain: Drain::Skipped,
    delete_drain: Drain::Forced,
    ..Edits::NONE
};

const CLUSTER_EDITS: Edits = Edits { replaces: &["name", "role_arn"], ..Edits::NONE };

const CLUSTER: ClusterLayout = ClusterLayout { provider: "eks", identity: "name", region: "region", account: "" };

const CONTROL_PLANE: ClusterResource = ClusterResource {
    kind: "aws_eks_cluster",
    layout: CLUSTER,
    version: VersionPaths { written: "version", running: "", is_minimum: false },
    rolls: &[],
};

fn read(resource: &Resource, reader: &mut Reader) {
    if resource.kind == "aws_eks_cluster" {
        let predicted = CLUSTER_EDITS.predict(resource, None);
        let resource = predicted.as_ref().unwrap_or(resource);
        let cluster = eks_auto_mode::note_turned_off(CLUSTER.cluster(resource), resource);
        reader.found.pools.extend(eks_auto_mode::pools(resource, &cluster.identity));
        return reader.found.clusters.push(cluster);
    }
    let mut pool = LAYOUT.pool(resource);
    aws_commands::read_region(&mut pool, resource.before());
    if let Some(hazard) = floating_template("", resource.after()) {
        pool.hazards.push(hazard);
    }
    launch_template::describe(&mut pool, resource);
    launch_template::explain_roll(&mut pool, resource, &EDITS.pace);
    CONTROL_PLANE.join(&mut pool, resource, &LAYOUT, resource.after());
    let is_enforced = |path: &str| {
        let attribute = resource.count_attribute(path);
        if resource.action.creates() {
            return attribute.configured.is_yes();
        }
        attribute.exempt.is_no() && attribute.configured.is_yes()
            || attribute.changes.is_yes() && !attribute.exempt.is_yes()
    };
    note_release_mismatch(&mut pool, "", resource.after(), is_enforced);
    node_template_tags::check_managed_group(&mut pool, resource, resource.after(), EDITS.taints);
    add(reader, pool);
}

/// Records a `release_version` of another minor version than the group's. Call it once the control plane is joined.
pub fn note_release_mismatch(pool: &mut Pool, prefix: &str, attributes: Attr, is_enforced: impl Fn(&str) -> bool) {
    const RELEASE: &str = "release_version";
    let Some(release) = attributes.get(RELEASE).text().filter(|_| pool.action != Action::NoOp) else { return };
    // Bottlerocket's releases have numbers of their own, and end in a commit where the others have a date.
    let is_dated = release
        .split_once('-')
        .is_some_and(|(_, date)| date.starts_with("20") && date.chars().all(|c| c.is_ascii_digit() || c == '.'));
    let is_bottlerocket = attributes.get("ami_type").text().is_some_and(|kind| kind.starts_with("BOTTLEROCKET"));
    let Some(minor) = Version::minor(release).filter(|_| is_dated && !is_bottlerocket) else { return };
    // A new group with no version gets its cluster's.
    let of_cluster = pool.details().control_plane.map(|plane| plane.version);
    let inherited =
        of_cluster.as_deref().filter(|_| pool.action.creates() && attributes.get("version").text().is_none());
    let own = pool.after.as_ref().and_then(|after| after.version.as_deref());
    let Some(version) = own.or(inherited) else { return };
    if Version::minor(version).is_none_or(|own| own == minor) || !is_enforced(RELEASE) {
        return;
    }
    // So does an update that names none.
    if !is_enforced("version") && of_cluster.as_deref().and_then(Version::minor) == Some(minor) {
        return;
    }
    let name = attributes.written_path(RELEASE);
    let detail = format!("`{name}` is {release}, a release for 1.{minor}, and the group's version is {version}");
    let help = format!("Give `{name}` a release for {version}, or remove it so that EKS picks one.");
    pool.add_concern(Concern::new(ConcernKind::ReleaseMismatch, path::join(prefix, &name), detail, help));
}

pub fn floating_template(prefix: &str, attributes: Attr) -> Option<Hazard> {
    let version = attributes.get(TEMPLATE_VERSION).text()?;
    let attribute = match version {
        "$Latest" => "latest_version",
        "$Default" => "default_version",
        _ => return None,
    };
    let help = match prefix {
        "" => format!(
            "Give the number. If the nodes run another one, they are recycled:\n\nversion = aws_launch_template.NAME.{attribute}"
        ),
        _ => "Give the template's version as a number. If the nodes run another one, they are recycled.".into(),
    };
    Some(Hazard::new(
        HazardKind::FloatingVersion,
        path::join(prefix, &attributes.written_path(TEMPLATE_VERSION)),
        format!("the launch template version is `{version}`"),
        help,
    ))
}
