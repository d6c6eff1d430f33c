use poolguard_sdk::layout::Edits;
use poolguard_sdk::{Action, Answer, Pool, Resource};

use super::crossplane::{self, Affected, Managed, for_provider, is_namespaced};
use super::crossplane_version;
use crate::providers::control_plane::VersionPaths;
use crate::providers::terraform::gke;
use crate::providers::{Provider, Reader, add};

pub const PROVIDER: Provider = Provider {
    name: "Crossplane GCP",
    types: &["container.gcp.upbound.io/NodePool", "container.gcp.m.upbound.io/NodePool"],
    summary: "Providers before v1.8.0 copy the live counts into the spec and enforce them.",
    read,
};

const BEFORE_FIX: &str =
    "provider-upjet-gcp does so before v1.8.0; a `Provider` object or the setting `crossplane_gcp_version` settles it";

const ENFORCED_BEFORE_FIX: &str = "provider-upjet-gcp enforces it before v1.8.0 (a `Provider` object or the setting `crossplane_gcp_version` settles it)";

/// Before v1.0.0, the machine type and the disk replace the pool.
const BEFORE_V1: Edits = Edits {
    rolls: &["version", "node_config[0].image_type"],
    refused: &["node_config[0].machine_type", "node_config[0].disk_type", "node_config[0].disk_size_gb"],
    ..gke::EDITS
};

const MASTER: VersionPaths = VersionPaths {
    written: "spec.forProvider.minMasterVersion",
    running: "status.atProvider.masterVersion",
    is_minimum: true,
};

fn read(object: &Resource, reader: &mut Reader) {
    let (is_affected, edits) = if is_namespaced(object) {
        (Answer::No, &gke::EDITS)
    } else {
        match crossplane_version::of(object, reader.settings.crossplane_gcp_version.as_ref()) {
            Some(version) if version.is_below(&[1]) => (Answer::Yes, &BEFORE_V1),
            Some(version) => (version.is_below(&[1, 8]).into(), &gke::EDITS),
            None => (Answer::Unknown, &gke::EDITS),
        }
    };
    for mut pool in crossplane::pools(object, edits, |version| Some(declare(version, is_affected))) {
        let before = object.before().camel_case().get("spec.forProvider");
        gke::LAYOUT.note_lost_zones("spec.forProvider", before, for_provider(object), &mut pool);
        crossplane::join_cluster(&mut pool, object, "Cluster", &MASTER);
        add(reader, pool);
    }
}

fn declare(object: &Resource, is_affected: Answer) -> Pool {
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
    let help = "Remove `spec.forProvider.version`, which leaves the nodes as they are. So that it is not copied back, \
                leave `LateInitialize` out of `spec.managementPolicies`.";
    gke::note_pinned_version(&mut pool, for_provider(object), &managed.count_attribute("version"), help);
    if pool.action != Action::NoOp
        && let Some(hazard) = gke::mixed_limits(for_provider(object), &pool)
    {
        pool.hazards.push(hazard);
    }
    pool
}
