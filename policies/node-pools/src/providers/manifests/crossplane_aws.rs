use poolguard_sdk::{Action, Resource};

use super::crossplane::{Affected, Managed, for_provider, is_namespaced};
use crate::providers::terraform::{asg, eks};
use crate::providers::{Provider, Reader, add};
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

const BEFORE_FIX: &str = "provider-upjet-aws does so before v1.13.0; the setting `crossplane_aws_version` settles it";

fn read(object: &Resource, reader: &mut Reader) {
    let wanted = for_provider(object);
    if object.kind.ends_with("/AutoscalingGroup") {
        let copies_count = Affected::Yes("every version of provider-upjet-aws does so");
        let pool = Managed { object, layout: &asg::LAYOUT, block: "", copies_count }.pool(false);
        return asg::add_if_pool(reader, wanted, pool);
    }
    let copies_count = node_group_copies_count(object, reader.settings);
    let mut pool = Managed { object, layout: &eks::LAYOUT, block: "", copies_count }.pool(false);
    if pool.action != Action::NoOp
        && let Some(hazard) = eks::floating_template("spec.forProvider", wanted)
    {
        pool.hazards.push(hazard);
    }
    add(reader, pool);
}

fn node_group_copies_count(object: &Resource, settings: &Settings) -> Affected {
    // Late initialisation does not enter a block that is already set.
    if is_namespaced(object) || !for_provider(object).get("scaling_config").is_set().is_no() {
        return Affected::No;
    }
    match &settings.crossplane_aws_version {
        Some(version) if version.is_below(&[1, 13]) => Affected::Yes(BEFORE_FIX),
        Some(_) => Affected::No,
        None => Affected::Perhaps(BEFORE_FIX),
    }
}
