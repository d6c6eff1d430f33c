use poolguard_sdk::layout::{Autoscaling, ClusterLayout, Edits, Layout, Machines, Nodes, Pace, Start};
use poolguard_sdk::{Action, EditedAttribute, Effect, Hazard, HazardKind, Pool, Resource, path};

use crate::providers::{Provider, Reader, add};
use crate::version::Version;

pub const PROVIDER: Provider = Provider {
    name: "STACKIT",
    types: &["stackit_ske_cluster"],
    summary: "Pools have bounds and no count, and are matched by name. Dropping one plans as an update.",
    read,
};

const LAYOUT: Layout = Layout {
    provider: "stackit",
    nodes: Nodes::marked(&[("worker.gardener.cloud/pool", "POOL")]),
    min: "minimum",
    max: "maximum",
    default_bound: None,
    autoscaling: Autoscaling::RoomBetweenBounds,
    start: Start::Minimum,
    machine_type: "machine_type",
    machines: &Machines {
        zones: &["availability_zones"],
        spot: &[],
        taints: &["taints"],
        disk_size: &["volume_size"],
        disk_type: &["volume_type"],
        ..Machines::UNKNOWN
    },
    edits: &Edits {
        rolls: &["machine_type", "os_name", "volume_type", "volume_size"],
        pace: Pace { unavailable: &["max_unavailable"], surge: &["max_surge"], ..Pace::UNKNOWN },
        ..Edits::NONE
    },
    ..Layout::DEFAULT
};

const CLUSTER: ClusterLayout =
    ClusterLayout { provider: "stackit", identity: "name", region: "region", account: "project_id" };

const CLUSTER_EDITS: Edits = Edits { replaces: &["name", "project_id", "region"], ..Edits::NONE };

fn read(resource: &Resource, reader: &mut Reader) {
    let predicted = CLUSTER_EDITS.predict(resource, None);
    let cluster = predicted.as_ref().unwrap_or(resource);
    reader.found.clusters.push(CLUSTER.cluster(cluster));
    for mut pool in LAYOUT.named_pools(cluster, "node_pools", &CLUSTER) {
        if pool.after.is_some() && pool.action != Action::NoOp {
            pool.hazards.extend(pace_below_zones(cluster, &pool));
        }
        if pool.action == Action::Update {
            let values = cluster.after().get(&pool.path);
            pool.record_edits(Vec::from_iter(upgrade(cluster)), || LAYOUT.edits.pace.roll(values));
        }
        add(reader, pool);
    }
}

/// The version is a minimum, so one that the cluster has passed changes nothing.
fn upgrade(cluster: &Resource) -> Option<EditedAttribute> {
    const WANTED: &str = "kubernetes_version_min";
    let wanted = cluster.after().get(WANTED).text()?;
    let used = cluster.before().get("kubernetes_version_used").text();
    let running = used.or(cluster.before().get(WANTED).text())?;
    let minor = *Version::parse(wanted)?.parts().first_chunk::<2>()?;
    if !Version::parse(running)?.is_below(&minor) {
        return None;
    }
    let summary = format!("`{WANTED}` takes the cluster from {running} to {wanted}");
    Some(EditedAttribute { path: WANTED.into(), summary, effect: Effect::Rolls, certain: used.is_some() })
}

fn pace_below_zones(cluster: &Resource, pool: &Pool) -> Option<Hazard> {
    let values = cluster.after().get(&pool.path);
    let zones = values.get("availability_zones").items().len();
    for name in ["max_surge", "max_unavailable"] {
        let path = path::join(&pool.path, name);
        // On an update, a value that is not configured came from the API.
        if let Some(nodes @ 1..) = values.get(name).number().known()
            && (nodes as usize) < zones
            && (pool.action.creates() || cluster.is_set(&path).is_yes())
        {
            let detail = format!("`{name}` is {nodes}, and must be 0 or reach the pool's {zones} zones");
            let help = format!("Set `max_surge` to {zones} or more, and `max_unavailable` to 0.");
            return Some(Hazard::new(HazardKind::Refused, path, detail, help));
        }
    }
    None
}
