use poolguard_sdk::{Action, Answer, Resource};

use super::crossplane::{Affected, Managed, for_provider, is_namespaced};
use crate::providers::terraform::gke;
use crate::providers::{Provider, Reader, add};

pub const PROVIDER: Provider = Provider {
    name: "Crossplane GCP",
    types: &["container.gcp.upbound.io/NodePool", "container.gcp.m.upbound.io/NodePool"],
    summary: "Providers before v1.8.0 copy the live counts into the spec and enforce them.",
    read,
};

const BEFORE_FIX: &str = "provider-upjet-gcp does so before v1.8.0; the setting `crossplane_gcp_version` settles it";

const ENFORCED_BEFORE_FIX: &str =
    "provider-upjet-gcp enforces it before v1.8.0 (the setting `crossplane_gcp_version` settles it)";

fn read(object: &Resource, reader: &mut Reader) {
    let is_affected = if is_namespaced(object) {
        Answer::No
    } else if let Some(version) = &reader.settings.crossplane_gcp_version {
        version.is_below(&[1, 8]).into()
    } else if object.api.ends_with("/v1beta1") {
        Answer::Yes
    } else {
        Answer::Unknown
    };
    let copies_count = match is_affected {
        Answer::Yes => Affected::Yes(BEFORE_FIX),
        Answer::Unknown => Affected::Perhaps(BEFORE_FIX),
        Answer::No => Affected::No,
    };
    let managed = Managed { object, layout: &gke::LAYOUT, block: "", copies_count };
    let mut pool = managed.pool(for_provider(object).get("ignore_node_count_changes").flag().is_yes());
    let mut initial = managed.count_attribute(gke::LAYOUT.initial_count);
    initial.exempt = initial.exempt.or(!is_affected);
    initial.doubt.get_or_insert_with(|| ENFORCED_BEFORE_FIX.into());
    pool.initial_count = Some(initial);
    if pool.action != Action::NoOp
        && let Some(hazard) = gke::mixed_limits(for_provider(object), &pool)
    {
        pool.hazards.push(hazard);
    }
    add(reader, pool);
}
