use poolguard_sdk::in_dump::BlockedDrain;
use poolguard_sdk::layout::{Autoscaling, ClusterLayout, Edits, Layout, Machines, Nodes, Pace, Spot, Start};
use poolguard_sdk::whole::{Fact, Profile};
use poolguard_sdk::{Amount, Attr, Behaviour, Drain, Effect, Hazard, HazardKind, Outcome, Pool, Resource, Roll, path};

use crate::providers::control_plane::{ClusterResource, VersionPaths};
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
    nodes: Nodes { blocked_drain: BlockedDrain::Fails, ..Nodes::marked(&[("kubernetes.azure.com/agentpool", "POOL")]) },
    count: "node_count",
    min: "min_count",
    max: "max_count",
    autoscaling: Autoscaling::Switch(&["auto_scaling_enabled", "enable_auto_scaling"]),
    start: Start::Minimum,
    cluster: "kubernetes_cluster_id",
    labels: "node_labels",
    machine_type: "vm_size",
    machines: &Machines {
        zones: &["zones", "availability_zones"],
        zones_are_optional: true,
        spot: &[Spot::Equals("priority", "Spot")],
        taints: &["node_taints"],
        disk_size: &["os_disk_size_gb"],
        disk_type: &["os_disk_type"],
        tags: &["tags"],
        refine: add_own_taints,
        ..Machines::UNKNOWN
    },
    version: "orchestrator_version",
    edits: &EDITS,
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
    edits: &Edits {
        replaces: &[
            "type",
            "gpu_instance",
            "gpu_driver",
            "host_group_id",
            "capacity_reservation_group_id",
            "proximity_placement_group_id",
            "node_public_ip_prefix_id",
        ],
        ..EDITS
    },
    behaviour: Behaviour {
        count_differs: Outcome::Refused,
        count_outside_bounds: Outcome::Refused,
        zero_min: Outcome::Refused,
        ..LAYOUT.behaviour
    },
    ..LAYOUT
};

const TEMPORARY_NAME: &str = "temporary_name_for_rotation";
const UPGRADED_BY: &str = "orchestrator_version";
const OS: &str = "os_sku";

pub const EDITS: Edits = Edits {
    // All but the first two are planned as an update, and done by a rotation, which replaces the pool twice.
    rolls: &[
        UPGRADED_BY,
        OS,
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
    ],
    taints: "node_taints",
    replaces: &[
        "name",
        "kubernetes_cluster_id",
        "os_type",
        "priority",
        "eviction_policy",
        "spot_max_price",
        "gpu_instance",
        "gpu_driver",
        "windows_profile",
        "host_group_id",
        "capacity_reservation_group_id",
        "proximity_placement_group_id",
        "node_public_ip_prefix_id",
    ],
    defaults: &[
        ("zones", "null"),
        ("vnet_subnet_id", "null"),
        ("pod_subnet_id", "null"),
        ("snapshot_id", "null"),
        ("kubelet_config", "null"),
        ("linux_os_config", "null"),
        ("gpu_instance", "null"),
        ("host_group_id", "null"),
        ("capacity_reservation_group_id", "null"),
        ("proximity_placement_group_id", "null"),
        ("node_public_ip_prefix_id", "null"),
        ("fips_enabled", "false"),
        ("host_encryption_enabled", "false"),
        ("node_public_ip_enabled", "false"),
        ("ultra_ssd_enabled", "false"),
        ("only_critical_addons_enabled", "false"),
        ("os_type", r#""Linux""#),
        ("priority", r#""Regular""#),
        ("spot_max_price", "-1"),
        ("os_disk_type", r#""Managed""#),
        ("type", r#""VirtualMachineScaleSets""#),
    ],
    pace: Pace {
        unavailable: &["upgrade_settings[0].max_unavailable"],
        default_unavailable: Some(Amount::Nodes(0)),
        surge: &["upgrade_settings[0].max_surge"],
        default_surge: Some(Amount::Nodes(1)),
        drain: Drain::Proper,
        ..Pace::UNKNOWN
    },
    resize_drain: Drain::Proper,
    delete_drain: Drain::Proper,
    ..Edits::NONE
};

const CLUSTER_EDITS: Edits = Edits { replaces: &["name", "location", "resource_group_name"], ..Edits::NONE };

const CONTROL_PLANE: ClusterResource = ClusterResource {
    kind: "azurerm_kubernetes_cluster",
    layout: ClusterLayout::by_id(LAYOUT.provider),
    version: VersionPaths { written: "kubernetes_version", running: "current_kubernetes_version", is_minimum: false },
    rolls: &[
        "http_proxy_config",
        "network_profile[0].network_policy",
        "network_profile[0].network_data_plane",
        "network_profile[0].network_plugin_mode",
    ],
};

fn read(resource: &Resource, reader: &mut Reader) {
    let pools = if resource.kind == "azurerm_kubernetes_cluster" {
        let predicted = CLUSTER_EDITS.predict(resource, Some(("default_node_pool", DEFAULT_POOL.edits)));
        let resource = predicted.as_ref().unwrap_or(resource);
        add_cluster(reader, resource, &LAYOUT);
        DEFAULT_POOL.inline_pools(resource, "default_node_pool", &ClusterLayout::by_id(LAYOUT.provider))
    } else {
        vec![LAYOUT.pool(super::aks_replacement::predict(resource).as_ref().unwrap_or(resource))]
    };
    for mut pool in pools {
        let attributes = resource.after().get(&pool.path);
        judge_rotation(&mut pool, attributes);
        CONTROL_PLANE.join(&mut pool, resource, &LAYOUT, attributes);
        apply_mode(&mut pool, resource.after().get("mode"));
        add(reader, pool);
    }
}

/// AKS taints spot nodes, and those that are kept for its own pods, whether or not the pool says so.
fn add_own_taints(pool: Attr, profile: &mut Profile) {
    let is_reserved = pool.get("only_critical_addons_enabled").flag().into();
    let own =
        [(profile.spot, "kubernetes.azure.com/scalesetpriority", "spot"), (is_reserved, "CriticalAddonsOnly", "true")];
    for (applies, key, value) in own {
        match applies {
            Fact::Known(true) => profile.add_taint(key, value, "NoSchedule"),
            Fact::Unknown => profile.doubt_taints(),
            Fact::Known(false) | Fact::Unset => {}
        }
    }
}

/// Only user pools may scale to zero.
pub fn apply_mode(pool: &mut Pool, mode: Attr) {
    if mode.text() == Some("System") {
        pool.behaviour.zero_min = Outcome::Refused;
    }
}

/// Turns a roll that is no upgrade into a rotation, which is refused without a temporary name.
pub fn judge_rotation(pool: &mut Pool, attributes: Attr) {
    if pool.hazard(HazardKind::RollsNodes).is_none() {
        return;
    }
    let [upgrade, os] = [UPGRADED_BY, OS].map(|name| attributes.written_path(name));
    // AKS moves a pool to Ubuntu or Azure Linux as it does an upgrade. Any other move replaces a standalone pool.
    let is_migrated =
        attributes.get(OS).text().is_none_or(|os| os.starts_with("Ubuntu") || os.starts_with("AzureLinux"));
    let is_upgrade = |name: &str| name == upgrade || name == os && (is_migrated || pool.path.is_empty());
    let edits = pool.details().edits.into_iter();
    let rotating = edits.filter(|edit| edit.effect == Effect::Rolls && !is_upgrade(path::leaf(&edit.path)));
    let Some(edit) = rotating.min_by_key(|edit| !edit.certain) else { return };
    let temporary_name = attributes.get(TEMPORARY_NAME);
    if temporary_name.text().is_none() && !temporary_name.is_unknown() {
        let detail = format!("{}, which rotates the pool and needs a temporary name", edit.summary);
        let name = attributes.written_path(TEMPORARY_NAME);
        let help = format!(
            "Name the pool that stands in during the rotation: set `{name}` to \"tmppool\". A rotation \
                            drains no node, so move sensitive workloads first."
        );
        pool.hazards
            .push(Hazard { certain: edit.certain, ..Hazard::new(HazardKind::Refused, edit.path, detail, help) });
    } else if edit.certain {
        let detail = format!("{}, and the provider rotates the pool for that", edit.summary);
        let help = "A rotation does not cordon or drain nodes. Move sensitive workloads first.";
        pool.hazards.retain(|hazard| hazard.kind != HazardKind::RollsNodes);
        pool.hazards.push(Hazard::new(HazardKind::RollsNodes, edit.path, detail, help));
        let roll = Roll { cause: edit.summary, drain: Drain::Skipped, certain: true, ..Roll::default() };
        pool.update_details(|details| details.roll = Some(roll));
    }
}
