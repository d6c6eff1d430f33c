use poolguard_sdk::Resource;

use super::crossplane::{Affected, Managed, either_side, for_provider};
use crate::providers::terraform::aks;
use crate::providers::{Provider, Reader, add};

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

fn read(object: &Resource, reader: &mut Reader) {
    if object.kind.ends_with("/KubernetesCluster") {
        let block = "default_node_pool[0]";
        if for_provider(object).get(block).is_set().is_yes() {
            let managed = Managed { object, layout: &aks::DEFAULT_POOL, block, copies_count: Affected::No };
            add(reader, managed.pool(false));
        }
        return;
    }
    let is_affected = match &reader.settings.crossplane_azure_version {
        Some(version) => version.is_below(&[2, 1]),
        // Only v1 providers have this spelling.
        None => either_side(object, "enable_auto_scaling").is_set().is_yes(),
    };
    let copies_count =
        if is_affected { Affected::Yes("provider-upjet-azure does so before v2.1.0") } else { Affected::No };
    let mut pool = Managed { object, layout: &aks::LAYOUT, block: "", copies_count }.pool(false);
    aks::apply_mode(&mut pool, either_side(object, "mode"));
    add(reader, pool);
}
