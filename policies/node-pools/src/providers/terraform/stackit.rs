use poolguard_sdk::layout::{Autoscaling, ClusterLayout, Edits, Layout, Pace, Start};
use poolguard_sdk::{Action, Hazard, HazardKind, Pool, Resource, path};

use crate::providers::{Provider, Reader, add};

pub const PROVIDER: Provider = Provider {
    name: "STACKIT",
    types: &["stackit_ske_cluster"],
    summary: "Pools have bounds and no count, and are matched by name. Dropping one plans as an update.",
    read,
};

const LAYOUT: Layout = Layout {
    provider: "stackit",
    min: "minimum",
    max: "maximum",
    default_bound: None,
    autoscaling: Autoscaling::RoomBetweenBounds,
    start: Start::Minimum,
    machine_type: "machine_type",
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
        add(reader, pool);
    }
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
