use poolguard_sdk::layout::{Edits, Versions};
use poolguard_sdk::{Action, Attr, Origin, Pool, Resource};

use super::crossplane::{self, Affected, Managed, either_side, for_provider};
use super::crossplane_version;
use crate::providers::control_plane::VersionPaths;
use crate::providers::terraform::aks;
use crate::providers::{Provider, Reader, add, add_cluster_if_deleted};
use crate::version::Version;

pub const PROVIDER: Provider = Provider {
    name: "Crossplane Azure",
    types: &[
        "containerservice.azure.upbound.io/KubernetesClusterNodePool",
        "containerservice.azure.m.upbound.io/KubernetesClusterNodePool",
        "containerservice.azure.upbound.io/KubernetesCluster",
        "containerservice.azure.m.upbound.io/KubernetesCluster",
    ],
    summary: "Providers before v2.1.0 copy a separate pool's live count into the spec and enforce it.",
    read,
};

const DEFAULT_POOL: &str = "default_node_pool[0]";

const CLUSTER_VERSION: VersionPaths = VersionPaths {
    written: "spec.forProvider.kubernetesVersion",
    running: "status.atProvider.currentKubernetesVersion",
    is_minimum: false,
};

fn read(object: &Resource, reader: &mut Reader) {
    let (pools, block) = if object.kind.ends_with("/KubernetesCluster") {
        (crossplane::pools(object, aks::DEFAULT_POOL.edits, default_pool), DEFAULT_POOL)
    } else {
        let version = crossplane_version::of(object, reader.settings.crossplane_azure_version.as_ref());
        (separate_pools(object, version.as_ref()), "")
    };
    for mut pool in pools {
        aks::judge_rotation(&mut pool, for_provider(object).get(block));
        if block.is_empty() {
            crossplane::join_cluster(&mut pool, object, "KubernetesCluster", &CLUSTER_VERSION);
        } else if for_provider(object).get(block).get(aks::LAYOUT.version).text().is_some() {
            CLUSTER_VERSION.join_own(&mut pool, object);
        }
        add(reader, pool);
    }
    add_cluster_if_deleted(reader, object);
}

fn default_pool(object: &Resource) -> Option<Pool> {
    if !for_provider(object).get(DEFAULT_POOL).is_set().is_yes() {
        return None;
    }
    Some(Managed { object, layout: &aks::DEFAULT_POOL, block: DEFAULT_POOL, copies_count: Affected::No }.pool(false))
}

/// Providers before v2 cannot rotate a separate pool.
const BEFORE_V2: Edits = Edits {
    refused: &["vm_size", "os_disk_size_gb", "os_disk_type", "vnet_subnet_id", "pod_subnet_id", "max_pods"],
    ..aks::EDITS
};

fn separate_pools(object: &Resource, version: Option<&Version>) -> Vec<Pool> {
    let edits = if is_below(object, version, &[2]) { &BEFORE_V2 } else { &aks::EDITS };
    let mut pools = crossplane::pools(object, edits, |object| Some(separate_pool(object, version)));
    let (earlier, new) = (object.earlier().camel_case().get("spec.forProvider"), for_provider(object));
    // Under admission, the controller's own writes look like edits.
    if object.origin != Origin::Admission
        && let Some(table) = crate::providers::terraform::aks_replacement::table(earlier, new)
    {
        let table = Edits { refused: table.replaces, replaces: &[], ..table };
        let refused = table.find("spec.forProvider", Versions { earlier, live: Attr::ABSENT, new });
        for pool in pools.iter_mut().filter(|pool| pool.action == Action::Update) {
            pool.record_edits(refused.clone(), Default::default);
        }
    }
    pools
}

/// Whether the provider is known to be older than this v2 release.
fn is_below(object: &Resource, version: Option<&Version>, release: &[u64]) -> bool {
    match version {
        Some(version) => version.is_below(release),
        // Only v1 providers have this spelling.
        None => either_side(object, "enable_auto_scaling").is_set().is_yes(),
    }
}

fn separate_pool(object: &Resource, version: Option<&Version>) -> Pool {
    let is_affected = is_below(object, version, &[2, 1]);
    let copies_count =
        if is_affected { Affected::Yes("provider-upjet-azure does so before v2.1.0") } else { Affected::No };
    let mut pool = Managed { object, layout: &aks::LAYOUT, block: "", copies_count }.pool(false);
    aks::apply_mode(&mut pool, either_side(object, "mode"));
    pool
}
