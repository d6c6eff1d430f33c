use poolguard_sdk::in_dump::BlockedDrain;
use poolguard_sdk::layout::{Autoscaling, ClusterLayout, Edits, Layout, Machines, Nodes, Pace, Spot, Start};
use poolguard_sdk::{
    Action, Answer, Attr, Behaviour, Cluster, Concern, ConcernKind, CountAttribute, Drain, Hazard, HazardKind, Number,
    Outcome, Pool, Resource, path,
};

use crate::providers::control_plane::{ClusterResource, VersionPaths};
use crate::providers::{Provider, Reader, add};

pub const PROVIDER: Provider = Provider {
    name: "GKE",
    types: &["google_container_node_pool", "google_container_cluster"],
    summary: "Counts are per zone. A pool with no count starts empty.",
    read,
};

const RESPECTS_BUDGETS: &str = "node_drain_config[0].respect_pdb_during_node_pool_deletion";

pub const LAYOUT: Layout = Layout {
    provider: "gke",
    nodes: Nodes {
        zones_name_region: true,
        blocked_drain: BlockedDrain::Forces,
        ..Nodes::marked(&[("cloud.google.com/gke-nodepool", "POOL")])
    },
    count: "node_count",
    initial_count: "initial_node_count",
    min: "autoscaling[0].min_node_count",
    max: "autoscaling[0].max_node_count",
    total_bounds: ["autoscaling[0].total_min_node_count", "autoscaling[0].total_max_node_count"],
    zones: "node_locations",
    autoscaling: Autoscaling::Block("autoscaling"),
    start: Start::Empty,
    name_prefix: "name_prefix",
    cluster: "cluster",
    region: "location",
    account: "project",
    labels: "node_config[0].labels",
    machine_type: "node_config[0].machine_type",
    machines: &Machines {
        zones: &["node_locations"],
        spot: &[Spot::Flag("node_config[0].spot"), Spot::Flag("node_config[0].preemptible")],
        taints: &["node_config[0].taint"],
        disk_size: &["node_config[0].disk_size_gb", "node_config[0].boot_disk[0].size_gb"],
        disk_type: &["node_config[0].disk_type", "node_config[0].boot_disk[0].disk_type"],
        tags: &["node_config[0].resource_labels"],
        refine: |pool, profile| {
            if pool.get(RESPECTS_BUDGETS).flag().is_yes() {
                profile.drain.on_delete = Drain::Proper.into();
            }
        },
        ..Machines::UNKNOWN
    },
    version: "version",
    edits: &Edits { replaces: REPLACED_BY, ..EDITS },
    resize_command: "gcloud container clusters resize CLUSTER --project ACCOUNT --location REGION \
                     --node-pool POOL --num-nodes COUNT",
    behaviour: Behaviour { min_above_live: Outcome::Accepted, unique_names: true, ..Behaviour::DEFAULT },
    ..Layout::DEFAULT
};

/// What the controllers that are built on the provider share with it.
pub const EDITS: Edits = Edits {
    rolls: &[
        "version",
        "node_config[0].machine_type",
        "node_config[0].disk_type",
        "node_config[0].disk_size_gb",
        "node_config[0].image_type",
        "node_config[0].boot_disk",
        "node_config[0].storage_pools",
        "node_config[0].confidential_nodes",
        "node_config[0].gcfs_config",
        "node_config[0].gvnic",
        "node_config[0].kubelet_config",
        "node_config[0].linux_node_config",
        "node_config[0].containerd_config",
        "node_config[0].logging_variant",
        "node_config[0].workload_metadata_config",
        "network_config[0].network_performance_config",
    ],
    // These are the labels of the machines. Kubernetes labels, taints and tags change in place.
    rolls_unexpectedly: &["node_config[0].resource_labels"],
    taints: "node_config[0].taint",
    replaces: REPLACED_BY.split_at(1).1,
    defaults: &[
        ("node_config[0].spot", "false"),
        ("node_config[0].preemptible", "false"),
        ("node_config[0].boot_disk_kms_key", "null"),
        ("node_config[0].sandbox_config", "null"),
        ("node_config[0].resource_labels", "{}"),
        ("placement_policy", "null"),
    ],
    chosen: &[
        ("node_config[0].service_account", r#""default""#),
        ("node_config[0].guest_accelerator", "null"),
        ("node_config[0].local_ssd_count", "0"),
        ("node_config[0].disk_size_gb", "100"),
        ("node_config[0].image_type", r#""COS_CONTAINERD""#),
    ],
    pace: Pace {
        unavailable: &["upgrade_settings[0].max_unavailable"],
        surge: &["upgrade_settings[0].max_surge"],
        drain: Drain::Proper,
        ..Pace::UNKNOWN
    },
    delete_drain: Drain::Forced,
    ..Edits::NONE
};

/// The first is kept apart, since controllers differ on it.
const REPLACED_BY: &[&str] = &[
    "initial_node_count",
    "project",
    "cluster",
    "location",
    "name",
    "name_prefix",
    "max_pods_per_node",
    "placement_policy",
    "queued_provisioning",
    "network_config[0].create_pod_range",
    "network_config[0].pod_range",
    "network_config[0].pod_ipv4_cidr_block",
    "network_config[0].subnetwork",
    "network_config[0].accelerator_network_profile",
    "network_config[0].additional_node_network_configs",
    "network_config[0].additional_pod_network_configs",
    "network_config[0].pod_cidr_overprovision_config",
    "node_config[0].service_account",
    "node_config[0].oauth_scopes",
    "node_config[0].metadata",
    "node_config[0].spot",
    "node_config[0].preemptible",
    "node_config[0].flex_start",
    "node_config[0].max_run_duration",
    "node_config[0].guest_accelerator",
    "node_config[0].min_cpu_platform",
    "node_config[0].local_ssd_count",
    "node_config[0].local_ssd_encryption_mode",
    "node_config[0].local_nvme_ssd_block_config",
    "node_config[0].ephemeral_storage_local_ssd_config",
    "node_config[0].secondary_boot_disks",
    "node_config[0].boot_disk_kms_key",
    "node_config[0].enable_confidential_storage",
    "node_config[0].confidential_nodes[0].confidential_instance_type",
    "node_config[0].shielded_instance_config",
    "node_config[0].sandbox_config",
    "node_config[0].reservation_affinity",
    "node_config[0].node_group",
    "node_config[0].sole_tenant_config",
    "node_config[0].advanced_machine_features",
    "node_config[0].host_maintenance_policy",
];

const CLUSTER_EDITS: Edits =
    Edits { replaces: &["name", "location", "project", "network", "subnetwork", "initial_node_count"], ..Edits::NONE };

const CONTROL_PLANE: ClusterResource = ClusterResource {
    kind: "google_container_cluster",
    layout: CLUSTER,
    version: VersionPaths { written: "min_master_version", running: "master_version", is_minimum: true },
    rolls: &[
        "enable_shielded_nodes",
        "enable_intranode_visibility",
        "network_policy[0].enabled",
        "addons_config[0].dns_cache_config",
        "node_pool_defaults[0].node_config_defaults[0].gcfs_config",
    ],
};

const CLUSTER: ClusterLayout =
    ClusterLayout { provider: "gke", identity: "name", region: "location", account: "project" };

fn read(resource: &Resource, reader: &mut Reader) {
    let is_pool = resource.kind == "google_container_node_pool";
    let predicted = if is_pool {
        LAYOUT.edits.predict(resource, None)
    } else {
        CLUSTER_EDITS.predict(resource, Some(("node_pool", LAYOUT.edits)))
    };
    let resource = predicted.as_ref().unwrap_or(resource);
    if is_pool {
        return add(reader, refine(resource, LAYOUT.pool(resource)));
    }
    let cluster = CLUSTER.cluster(resource);
    reader.found.clusters.push(Cluster {
        action: after_deletion_policy(resource),
        protected: cluster.protected || deletion_policy(resource) == Some("PREVENT"),
        initial_count: Some(resource.count_attribute("initial_node_count")),
        ..cluster
    });
    if only_lists_standalone_pools(resource) {
        return;
    }
    for pool in LAYOUT.inline_pools(resource, "node_pool", &CLUSTER) {
        if is_inline(resource, &pool) && !is_unused_default_pool(resource, &pool) {
            add(reader, refine(resource, pool));
        }
    }
}

/// The usual case, in which reading every entry of `node_pool` would be wasted.
fn only_lists_standalone_pools(cluster: &Resource) -> bool {
    matches!(cluster.action, Action::NoOp | Action::Update)
        && cluster.after().get("node_pool").differs_from(cluster.before().get("node_pool")).is_no()
        && !cluster.is_set("node_pool").is_yes()
}

/// Whether the cluster's own configuration declares this pool. `node_pool` also lists the cluster's
/// standalone pools, but a plan of the cluster never changes those.
fn is_inline(cluster: &Resource, pool: &Pool) -> bool {
    let planned = cluster.after().get(&pool.path);
    // Source with no plan holds only what is written.
    if matches!(cluster.action, Action::Delete | Action::Apply) || cluster.action.creates() && planned.is_set().is_yes()
    {
        return true;
    }
    if cluster.action == Action::Update && planned.differs_from(cluster.before().get(&pool.path)).is_yes() {
        return planned.is_set().is_yes();
    }
    cluster.is_set("node_pool").is_yes()
        && !cluster.is_set(&pool.path).is_no()
        && !cluster.is_planned_as_set(&path::join(&pool.path, "name")).is_no()
}

/// The default pool, where it is there only to be removed or to stay empty.
fn is_unused_default_pool(cluster: &Resource, pool: &Pool) -> bool {
    let is_removed = cluster.after().get("remove_default_node_pool").flag().is_yes();
    let is_empty = pool.planned() == Number::Known(0) && pool.autoscaled().is_no();
    pool.name() == Some("default-pool") && (is_removed || is_empty && pool.live().non_zero() == Number::Unset)
}

fn deletion_policy(resource: &Resource) -> Option<&str> {
    resource.before().get("deletion_policy").text()
}

fn after_deletion_policy(resource: &Resource) -> Action {
    match (deletion_policy(resource), resource.action) {
        (Some("ABANDON"), Action::Delete) => Action::Forget,
        (Some("ABANDON"), action) if action.replaces() => Action::CreateAndForget,
        (_, action) => action,
    }
}

fn refine(resource: &Resource, mut pool: Pool) -> Pool {
    let planned = resource.after().get(&pool.path);
    if pool.action == resource.action {
        pool.action = after_deletion_policy(resource);
    }
    if deletion_policy(resource) == Some("PREVENT") {
        let detail = "`deletion_policy` is \"PREVENT\", so the provider refuses the delete";
        let help = "Keep the pool. To lose it and its nodes, drain it and apply `deletion_policy = \"DELETE\"` first.";
        pool.hazards.push(Hazard::new(HazardKind::Protected, "deletion_policy", detail, help));
    } else if resource.before().get("deletion_protection").flag().is_yes() {
        let detail = "the cluster has `deletion_protection`, so the provider refuses the delete";
        let help = "Keep the cluster. To lose it and all its nodes, apply `deletion_protection = false` first.";
        pool.hazards.push(Hazard::new(HazardKind::Protected, "deletion_protection", detail, help));
    }
    if [planned, resource.after()].iter().any(|side| side.get("ignore_node_count_changes").flag().is_yes()) {
        forget_live_count(&mut pool);
    }
    let is_non_zero = |path: &str| planned.get(path).number().non_zero().known().is_some();
    if pool.action.creates() && is_non_zero(LAYOUT.count) && is_non_zero(LAYOUT.initial_count) {
        let detail = "GKE refuses a new pool with both `initial_node_count` and `node_count`";
        let help = "From an autoscaled pool, remove `node_count` and list `initial_node_count` in `ignore_changes`. \
                    From a fixed one, remove `initial_node_count`.";
        pool.hazards.push(Hazard::new(HazardKind::Refused, &pool.count.path, detail, help));
    }
    if let Some(hazard) = mixed_limits(planned, &pool) {
        pool.hazards.push(hazard);
    }
    let drains = resource.before().get(&pool.path).get(RESPECTS_BUDGETS);
    if pool.action != Action::Update && drains.flag().is_yes() {
        pool.update_details(|details| details.removal.iter_mut().for_each(|removal| removal.drain = Drain::Proper));
    }
    if pool.after.is_some() && !resource.is_set(&pool.paths.version).is_no() {
        let help = "Remove `version`, which leaves the nodes as they are, or list it in `ignore_changes`.";
        let version = resource.count_attribute(&pool.paths.version);
        note_pinned_version(&mut pool, planned, &version, help);
    }
    CONTROL_PLANE.join(&mut pool, resource, &LAYOUT, planned);
    pool
}

/// Records a `version` that is enforced while GKE upgrades the pool.
pub fn note_pinned_version(pool: &mut Pool, attributes: Attr, version: &CountAttribute, help: &str) {
    let switch = attributes.get("management[0].auto_upgrade");
    let is_off = switch.is_set().is_yes() && switch.flag().is_no();
    if is_off || !version.configured.is_yes() || version.exempt.is_yes() || attributes.get("version").json() == "" {
        return;
    }
    let is_on = switch.flag().is_yes();
    let upgrades = if is_on { "auto-upgrade is on" } else { "nothing here turns auto-upgrade off" };
    let detail = format!("`version` is set while {upgrades}");
    let concern = Concern::new(ConcernKind::PinnedVersion, &version.path, detail, help);
    pool.add_concern(Concern { certain: is_on && version.exempt.is_no(), ..concern });
}

/// With `ignore_node_count_changes` the refresh keeps the stored count, so there is no fight.
fn forget_live_count(pool: &mut Pool) {
    pool.count.exempt = Answer::Yes;
    if let Some(before) = &mut pool.before {
        before.count = Number::Unknown;
    }
    if pool.count.changes.is_yes() {
        pool.count.changes = Answer::Unknown;
    } else if !pool.action.creates()
        && let Some(after) = &mut pool.after
    {
        after.count = Number::Unknown;
    }
}

pub fn mixed_limits(attributes: Attr, pool: &Pool) -> Option<Hazard> {
    let is_used = |path: &&str| attributes.get(path).number().non_zero().known().is_some();
    let is_mixed = [LAYOUT.min, LAYOUT.max].iter().any(is_used) && LAYOUT.total_bounds.iter().any(is_used);
    if !is_mixed {
        return None;
    }
    let detail = "GKE refuses per-zone limits beside total limits";
    Some(Hazard::new(HazardKind::Refused, &pool.paths.max, detail, "Keep one pair and remove the other."))
}
