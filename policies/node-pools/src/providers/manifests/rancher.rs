use poolguard_sdk::layout::{Autoscaling, ClusterLayout, Edits, Layout, Machines, Nodes, Pace, Spot, Start};
use poolguard_sdk::whole::Moment;
use poolguard_sdk::{
    Action, Amount, Answer, Attr, Behaviour, Drain, Hazard, HazardKind, Number, Origin, Outcome, Pool, Resource,
};

use super::paired::Controller;
use super::{cluster_api, declared};
use crate::providers::{Provider, Reader, add, add_cluster_if_deleted};

pub const PROVIDER: Provider = Provider {
    name: "Rancher",
    types: &["provisioning.cattle.io/Cluster", TERRAFORM],
    summary: "Machine pools are matched by name. Nodes are drained only with `drainBeforeDelete`.",
    read,
};

const TERRAFORM: &str = "rancher2_cluster_v2";
pub const MACHINE_CONFIGS: &str = "rke-machine-config.cattle.io/*";

const LAYOUT: Layout = Layout {
    provider: "rancher",
    nodes: Nodes {
        marks: &[(cluster_api::OWNER, "CLUSTER-POOL-*")],
        taints: "taints",
        drain_timeouts: &["drain_before_delete_timeout", "node_drain_timeout"],
        ..cluster_api::NODES
    },
    count: "quantity",
    min: "autoscaling_min_size",
    max: "autoscaling_max_size",
    autoscaling: Autoscaling::Block("autoscaling_max_size"),
    start: Start::Unknown,
    machines: &Machines { taints: &["taints"], ..Machines::UNKNOWN },
    behaviour: Behaviour { count_differs: Outcome::Unverified, ..Behaviour::DEFAULT },
    ..Layout::DEFAULT
};

const EDITS: Edits = Edits {
    rolls: &["machine_config_ref.kind", "machine_config_ref.name", "machine_config[0].kind", "machine_config[0].name"],
    pace: Pace {
        unavailable: &["rolling_update.max_unavailable"],
        default_unavailable: Some(Amount::Nodes(0)),
        surge: &["rolling_update.max_surge"],
        default_surge: Some(Amount::Nodes(1)),
        ..Pace::UNKNOWN
    },
    ..Edits::NONE
};

/// A machine config has its fields at the top level.
const MACHINE_CONFIG: Edits = Edits { rolls: &[""], in_place: &["apiVersion", "metadata", "status"], ..Edits::NONE };

const EC2_CONFIG: Machines = Machines {
    types: &["instanceType"],
    spot: &[Spot::Flag("requestSpotInstance")],
    disk_size: &["rootSize"],
    disk_type: &["volumeType"],
    ..Machines::UNKNOWN
};

/// The paths above are Terraform's.
fn in_its_case<'a>(cluster: &Resource, version: Attr<'a>) -> Attr<'a> {
    if cluster.kind == TERRAFORM { version } else { version.camel_case() }
}

fn list(cluster: &Resource) -> &'static str {
    if cluster.kind == TERRAFORM { "rke_config[0].machine_pools" } else { "spec.rkeConfig.machinePools" }
}

fn read(cluster: &Resource, reader: &mut Reader) {
    let is_terraform = cluster.kind == TERRAFORM;
    if is_terraform {
        reader
            .found
            .clusters
            .push(ClusterLayout { identity: "name", ..ClusterLayout::by_id("rancher") }.cluster(cluster));
    }
    let controller =
        Controller { edits: &EDITS, camel_case: !is_terraform, reads_related: !is_terraform, ..Controller::DEFAULT };
    for mut pool in controller.pools(cluster, declare) {
        if pool.action == Action::Delete && has_unknown_pools(cluster) {
            continue;
        }
        if cluster.origin == Origin::Plan {
            follow_plan(&mut pool, cluster);
        }
        let version = if pool.after.is_some() { cluster.after() } else { cluster.before() };
        let entry = in_its_case(cluster, version).get(&pool.path);
        if pool.before.is_some()
            && pool.after.is_some()
            && let Some(config) = machine_config(cluster, entry)
        {
            pool.record_edits(MACHINE_CONFIG.find_in_related(&config, ""), || EDITS.pace.roll(entry));
        }
        if pool.action != Action::NoOp {
            set_drain(&mut pool, entry);
        }
        add(reader, pool);
    }
    if !is_terraform {
        add_cluster_if_deleted(reader, cluster);
    }
}

/// Whether a pool that seems to be gone may still be in the list.
fn has_unknown_pools(cluster: &Resource) -> bool {
    let pools = cluster.after().get(list(cluster));
    pools.is_unknown() || pools.items().any(|pool| pool.get("name").is_unknown())
}

/// A plan's earlier version is refreshed, and its action on the cluster reaches each pool.
fn follow_plan(pool: &mut Pool, cluster: &Resource) {
    if let Some(before) = &mut pool.before {
        before.count = pool.count.before;
        pool.update_details(|details| (details.from_file, details.earlier_size) = (false, None));
    }
    if cluster.action == Action::Forget || cluster.action.replaces() && pool.before.is_some() && pool.after.is_some() {
        pool.action = cluster.action;
    }
}

fn declare(cluster: &Resource) -> Vec<Pool> {
    let root = in_its_case(cluster, cluster.after());
    let mut pools = declared::listed_pools(&LAYOUT, cluster, root, list(cluster));
    let version = if cluster.kind == TERRAFORM { "kubernetes_version" } else { "spec.kubernetesVersion" };
    for pool in &mut pools {
        let entry = root.get(&pool.path);
        pool.paths.version = version.into();
        if let Some(state) = &mut pool.after {
            state.version = root.get(version).text().map(String::from);
        }
        pool.update_profile(Moment::After, |profile| {
            let drains = &mut profile.drain;
            for moment in [&mut drains.on_roll, &mut drains.on_shrink, &mut drains.on_delete] {
                *moment = drain(entry).into();
            }
            if let Some(config) =
                machine_config(cluster, entry).filter(|config| config.kind.ends_with("/Amazonec2Config"))
            {
                EC2_CONFIG.read(config.after(), profile);
            }
        });
        pool.count.remedy.help = "Have the tool that applies this cluster leave the pool's `quantity` alone.".into();
        if entry.get("etcd_role").flag().or(entry.get("control_plane_role").flag()).is_yes() {
            pool.behaviour.zero_min = Outcome::Refused;
        }
        if (pool.min() == Number::Unset) != (pool.max() == Number::Unset) {
            let detail = "one autoscaling bound is set without the other";
            pool.hazards.push(Hazard::new(HazardKind::MalformedBounds, &pool.path, detail, "Set both, or neither."));
        }
    }
    pools
}

fn machine_config(cluster: &Resource, entry: Attr) -> Option<Resource> {
    let kind = MACHINE_CONFIGS.replace('*', entry.get("machine_config_ref.kind").text()?);
    cluster.related(&kind, entry.get("machine_config_ref.name").text()?).one()
}

fn drain(entry: Attr) -> Drain {
    match entry.get("drain_before_delete").flag() {
        Answer::Yes => Drain::Proper,
        Answer::No => Drain::Skipped,
        Answer::Unknown => Drain::Unknown,
    }
}

fn set_drain(pool: &mut Pool, entry: Attr) {
    let drain = drain(entry);
    pool.update_details(|details| {
        if let Some(roll) = &mut details.roll {
            roll.drain = drain;
        }
        if let Some(removal) = &mut details.removal {
            removal.drain = drain;
        }
    });
}
