use poolguard_sdk::{Action, Pool, Resource};

use super::crossplane::{self, Affected, Managed, for_provider, is_namespaced};
use super::crossplane_version;
use crate::providers::control_plane::VersionPaths;
use crate::providers::terraform::{asg, eks};
use crate::providers::{Provider, Reader, add, node_template_tags};
use crate::settings::Settings;

pub const PROVIDER: Provider = Provider {
    name: "Crossplane AWS",
    types: &[
        "eks.aws.upbound.io/NodeGroup",
        "eks.aws.m.upbound.io/NodeGroup",
        "autoscaling.aws.upbound.io/AutoscalingGroup",
        "autoscaling.aws.m.upbound.io/AutoscalingGroup",
    ],
    summary: "An Auto Scaling group's live count is copied into the spec and enforced.",
    read,
};

const BEFORE_FIX: &str =
    "provider-upjet-aws does so before v1.13.0; a `Provider` object or the setting `crossplane_aws_version` settles it";

const CLUSTER_VERSION: VersionPaths =
    VersionPaths { written: "spec.forProvider.version", running: "status.atProvider.version", is_minimum: false };

fn read(object: &Resource, reader: &mut Reader) {
    if object.kind.ends_with("/AutoscalingGroup") {
        let latest = if object.action == Action::Delete { object.before() } else { object.after() };
        let group = latest.camel_case().get("spec.forProvider");
        for pool in crossplane::pools(object, asg::edits(group), |version| Some(scaling_group(version))) {
            asg::add_if_pool(reader, group, pool);
        }
        return;
    }
    let settings = reader.settings;
    let group = for_provider(object);
    for mut pool in crossplane::pools(object, &eks::EDITS, |version| Some(node_group(version, settings))) {
        crossplane::join_cluster(&mut pool, object, "Cluster", &CLUSTER_VERSION);
        eks::note_release_mismatch(&mut pool, "spec.forProvider", group, |path| group.get(path).is_set().is_yes());
        node_template_tags::check_managed_group(&mut pool, object, group, eks::EDITS.taints);
        add(reader, pool);
    }
}

fn scaling_group(object: &Resource) -> Pool {
    let copies_count = Affected::Yes("every version of provider-upjet-aws does so");
    Managed { object, layout: &asg::LAYOUT, block: "", copies_count }.pool(false)
}

fn node_group(object: &Resource, settings: &Settings) -> Pool {
    let copies_count = node_group_copies_count(object, settings);
    let mut pool = Managed { object, layout: &eks::LAYOUT, block: "", copies_count }.pool(false);
    if pool.action != Action::NoOp
        && let Some(hazard) = eks::floating_template("spec.forProvider", for_provider(object))
    {
        pool.hazards.push(hazard);
    }
    pool
}

fn node_group_copies_count(object: &Resource, settings: &Settings) -> Affected {
    // Late initialisation does not enter a block that is already set.
    if is_namespaced(object) || !for_provider(object).get("scaling_config").is_set().is_no() {
        return Affected::No;
    }
    match crossplane_version::of(object, settings.crossplane_aws_version.as_ref()) {
        Some(version) if version.is_below(&[1, 13]) => Affected::Yes(BEFORE_FIX),
        Some(_) => Affected::No,
        None => Affected::Perhaps(BEFORE_FIX),
    }
}
