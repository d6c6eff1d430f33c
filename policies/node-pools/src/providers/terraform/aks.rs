use poolguard_sdk::layout::{Autoscaling, ClusterLayout, Layout, Start};
use poolguard_sdk::{Action, Attr, Behaviour, Hazard, HazardKind, Outcome, Pool, Resource, path};

use crate::providers::{Provider, Reader, add, add_cluster};

pub const PROVIDER: Provider = Provider {
    name: "AKS",
    types: &["azurerm_kubernetes_cluster_node_pool", "azurerm_kubernetes_cluster"],
    summary: "A pool with no count starts at its minimum. The default pool refuses a count change \
              under autoscaling.",
    read,
};

pub const LAYOUT: Layout = Layout {
    provider: "aks",
    count: "node_count",
    min: "min_count",
    max: "max_count",
    autoscaling: Autoscaling::Switch(&["auto_scaling_enabled", "enable_auto_scaling"]),
    start: Start::Minimum,
    cluster: "kubernetes_cluster_id",
    labels: "node_labels",
    machine_type: "vm_size",
    version: "orchestrator_version",
    rolled_by: &["orchestrator_version"],
    behaviour: Behaviour {
        count_differs: Outcome::Unverified,
        min_above_live: Outcome::Accepted,
        inert_bounds: Outcome::Refused,
        unique_names: true,
        ..Behaviour::DEFAULT
    },
    ..Layout::DEFAULT
};

pub const DEFAULT_POOL: Layout = Layout {
    behaviour: Behaviour {
        count_differs: Outcome::Refused,
        count_outside_bounds: Outcome::Refused,
        zero_min: Outcome::Refused,
        ..LAYOUT.behaviour
    },
    ..LAYOUT
};

/// A change to one of these is planned as an update, but done by replacing the pool twice.
const ROTATED_BY: &[&str] = &[
    "vm_size",
    "zones",
    "max_pods",
    "os_disk_size_gb",
    "os_disk_type",
    "vnet_subnet_id",
    "pod_subnet_id",
    "snapshot_id",
    "kubelet_config",
    "kubelet_disk_type",
    "linux_os_config",
    "fips_enabled",
    "host_encryption_enabled",
    "enable_host_encryption",
    "node_public_ip_enabled",
    "enable_node_public_ip",
    "ultra_ssd_enabled",
    "name",
    "only_critical_addons_enabled",
];

fn read(resource: &Resource, reader: &mut Reader) {
    let pools = if resource.kind == "azurerm_kubernetes_cluster" {
        add_cluster(reader, resource, &LAYOUT);
        DEFAULT_POOL.inline_pools(resource, "default_node_pool", &ClusterLayout::by_id(LAYOUT.provider))
    } else {
        vec![LAYOUT.pool(resource)]
    };
    for mut pool in pools {
        if let Some(hazard) = rotation(resource, &pool) {
            pool.hazards.push(hazard);
        }
        apply_mode(&mut pool, resource.after().get("mode"));
        add(reader, pool);
    }
}

/// Only user pools may scale to zero.
pub fn apply_mode(pool: &mut Pool, mode: Attr) {
    if mode.text() == Some("System") {
        pool.behaviour.zero_min = Outcome::Refused;
    }
}

fn rotation(resource: &Resource, pool: &Pool) -> Option<Hazard> {
    if pool.action != Action::Update {
        return None;
    }
    let (before, after) = (resource.before().get(&pool.path), resource.after().get(&pool.path));
    let cause = ROTATED_BY.iter().find(|name| after.get(name).differs_from(before.get(name)).is_yes())?;
    let path = path::join(&pool.path, cause);
    let temporary_name = after.get("temporary_name_for_rotation");
    Some(if temporary_name.text().is_some() || temporary_name.is_unknown() {
        let detail = format!("`{cause}` changes, and the provider rotates the pool for that");
        let help = "A rotation does not cordon or drain nodes. Move sensitive workloads first.";
        Hazard::new(HazardKind::RollsNodes, path, detail, help)
    } else {
        let detail = format!("changing `{cause}` rotates the pool, which needs a temporary name");
        let help = "Name the pool that stands in during the rotation:\n\ntemporary_name_for_rotation = \"tmppool\"";
        Hazard::new(HazardKind::Refused, path, detail, help)
    })
}
