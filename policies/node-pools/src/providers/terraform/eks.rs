use poolguard_sdk::layout::{Autoscaling, ClusterLayout, Edits, Layout, Pace};
use poolguard_sdk::{Amount, Attr, Behaviour, Drain, Hazard, HazardKind, Resource, path};

use super::eks_auto_mode;
use crate::providers::{Provider, Reader, add, aws_commands};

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
    count: "scaling_config[0].desired_size",
    min: "scaling_config[0].min_size",
    max: "scaling_config[0].max_size",
    default_bound: None,
    autoscaling: Autoscaling::RoomBetweenBounds,
    name: &["node_group_name"],
    cluster: "cluster_name",
    region: "region",
    machine_type: "instance_types[0]",
    version: "version",
    edits: &EDITS,
    resize_command: "aws eks update-nodegroup-config --region REGION --cluster-name CLUSTER \
                     --nodegroup-name POOL --scaling-config minSize=COUNT,maxSize=MAX,desiredSize=COUNT",
    behaviour: Behaviour { unique_names: true, ..Behaviour::STRICT_BOUNDS },
    ..Layout::DEFAULT
};

pub const EDITS: Edits = Edits {
    rolls: &["version", "release_version", TEMPLATE_VERSION],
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

fn read(resource: &Resource, reader: &mut Reader) {
    if resource.kind == "aws_eks_cluster" {
        let predicted = CLUSTER_EDITS.predict(resource, None);
        let resource = predicted.as_ref().unwrap_or(resource);
        let cluster = CLUSTER.cluster(resource);
        reader.found.pools.extend(eks_auto_mode::pools(resource, &cluster.identity));
        return reader.found.clusters.push(cluster);
    }
    let mut pool = LAYOUT.pool(resource);
    aws_commands::read_region(&mut pool, resource.before());
    if let Some(hazard) = floating_template("", resource.after()) {
        pool.hazards.push(hazard);
    }
    add(reader, pool);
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
