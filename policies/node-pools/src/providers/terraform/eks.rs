use poolguard_sdk::layout::{Autoscaling, ClusterLayout, Layout};
use poolguard_sdk::{Attr, Behaviour, Hazard, HazardKind, Resource, path};

use crate::providers::{Provider, Reader, add};

pub const PROVIDER: Provider = Provider {
    name: "EKS",
    types: &["aws_eks_node_group", "aws_eks_cluster"],
    summary: "Autoscaled when the minimum is below the maximum. Refuses a count outside the bounds.",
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
    rolled_by: &["version", "release_version", TEMPLATE_VERSION],
    resize_command: "aws eks update-nodegroup-config --cluster-name CLUSTER --nodegroup-name POOL \
                     --scaling-config desiredSize=COUNT",
    behaviour: Behaviour { unique_names: true, ..Behaviour::STRICT_BOUNDS },
    ..Layout::DEFAULT
};

const CLUSTER: ClusterLayout = ClusterLayout { provider: "eks", identity: "name", region: "region", account: "" };

fn read(resource: &Resource, reader: &mut Reader) {
    if resource.kind == "aws_eks_cluster" {
        return reader.found.clusters.push(CLUSTER.cluster(resource));
    }
    let mut pool = LAYOUT.pool(resource);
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
        "" => format!("Give the number:\n\nversion = aws_launch_template.NAME.{attribute}"),
        _ => "Give the template's version as a number.".into(),
    };
    Some(Hazard::new(
        HazardKind::FloatingVersion,
        path::join(prefix, &attributes.written_path(TEMPLATE_VERSION)),
        format!("the launch template version is `{version}`"),
        help,
    ))
}
