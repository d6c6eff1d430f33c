//! The pools in a Cluster's topology, with what they take from its ClusterClass.

use poolguard_sdk::layout::{Edits, Layout, Machines, Nodes, Pace};
use poolguard_sdk::whole::Moment;
use poolguard_sdk::{Action, Answer, Attr, Number, Outcome, Pool, Related, Resource, Roll, Value, json};

use super::{CONTROLLER, LAYOUT, NODES, OWNER, PACE, has, pool};
use crate::providers::manifests::paired::Controller;
use crate::providers::manifests::{declared, flux};

pub const CLASS: &str = "cluster.x-k8s.io/ClusterClass";

const DEPLOYMENT: Layout = Layout {
    count: "replicas",
    labels: "metadata.labels",
    machines: &Machines { zones: &["failureDomain", "failureDomains"], taints: &["taints"], ..*LAYOUT.machines },
    version: "",
    nodes: Nodes {
        marks: &[(OWNER, "CLUSTER-POOL-*-*"), (OWNER, "CLUSTER-POOL-*")],
        drain_timeouts: &["nodeDrainTimeout", "deletion.nodeDrainTimeoutSeconds"],
        ..NODES
    },
    ..LAYOUT
};
const VERSION: &str = "spec.topology.version";

const TOPOLOGY: Controller = Controller {
    edits: &Edits { rolls: &["failureDomain"], refused: &[], pace: ENTRY_PACE, ..*CONTROLLER.edits },
    reads_related: true,
    ..CONTROLLER
};

/// The class may set a pace, so an entry without one has no default.
const ENTRY_PACE: Pace = Pace { default_unavailable: None, default_surge: None, ..PACE };

const CLUSTER_EDITS: Edits = Edits { rolls: &[VERSION], ..Edits::NONE };

pub fn pools(cluster: &Resource) -> Vec<Pool> {
    let mut pools = TOPOLOGY.pools(cluster, declare);
    if cluster.action != Action::Update || flux::keeps_edits_out(cluster) {
        return pools;
    }
    let edits = CLUSTER_EDITS.find("", cluster.versions(""));
    if !edits.is_empty() {
        let class = class(cluster).one();
        for pool in pools.iter_mut().filter(|pool| pool.before.is_some() && pool.after.is_some()) {
            let roll = pace(cluster.after().get(&pool.path), class.as_ref(), &pool.path);
            pool.record_edits(edits.clone(), || roll);
        }
    }
    pools
}

fn pace(entry: Attr, class: Option<&Resource>, path: &str) -> Roll {
    if !path.contains("machineDeployments") {
        return Roll::default();
    }
    match class {
        Some(class) if !has(entry, "strategy") && !has(entry, "rollout.strategy") => {
            PACE.roll(worker_class(class, "machineDeployments", entry))
        }
        _ => ENTRY_PACE.roll(entry),
    }
}

fn declare(cluster: &Resource) -> Vec<Pool> {
    let root = cluster.after();
    let mut pools = Vec::new();
    if !has(root, "spec.topology.workers") {
        return pools;
    }
    let class = class(cluster);
    for list in ["machineDeployments", "machinePools"] {
        let list_path = format!("spec.topology.workers.{list}");
        for (index, entry) in root.get(&list_path).items().enumerate() {
            let mut pool = declare_entry(cluster, &class, list, &format!("{list_path}[{index}]"), entry);
            pool.paths.version = VERSION.into();
            if let Some(after) = &mut pool.after {
                after.cluster.name = cluster.name().map(String::from);
                after.version = root.get(VERSION).text().map(String::from);
            }
            pools.push(pool);
        }
    }
    pools
}

fn declare_entry(cluster: &Resource, class: &Related, list: &str, path: &str, entry: Attr) -> Pool {
    let inherited = match class {
        Related::One(class) => annotations(worker_class(class, list, entry)),
        Related::Missing | Related::Undecided => Attr::ABSENT,
    };
    let entry = declared::overlay(&json!({"metadata": {"annotations": inherited.json()}}), entry.json());
    let entry = Attr::new(&entry, &Value::Null);
    let mut pool = pool(&DEPLOYMENT, cluster, path, entry, list == "machinePools");
    pool.path = path.into();
    if let Related::One(class) = class {
        pool.update_profile(Moment::After, |profile| pace(entry, Some(class), path).describe(profile));
    }
    if list == "machineDeployments" && (has(entry, LAYOUT.min) || has(entry, LAYOUT.max)) {
        pool.behaviour.count_pinned = Outcome::Refused;
    }
    // The class that was not found may hold the annotations.
    if let Some(after) = pool.after.as_mut().filter(|after| after.autoscaled.is_no()) {
        match class {
            Related::One(_) => {}
            Related::Missing => after.autoscaled = Answer::Unknown,
            Related::Undecided => (after.autoscaled, after.max) = (Answer::Unknown, Number::Unknown),
        }
    }
    pool
}

fn class(cluster: &Resource) -> Related {
    let topology = cluster.after().get("spec.topology");
    let Some(name) = topology.get("class").text().or(topology.get("classRef.name").text()) else {
        return Related::Missing;
    };
    let namespace = topology.get("classNamespace").text().or(topology.get("classRef.namespace").text());
    cluster.related_in(CLASS, namespace.or(cluster.namespace()), name)
}

fn worker_class<'a>(class: &'a Resource, list: &str, entry: Attr) -> Attr<'a> {
    let mut workers = class.after().get("spec.workers").get(list).items();
    workers.find(|worker| worker.get("class").text() == entry.get("class").text()).unwrap_or(Attr::ABSENT)
}

fn annotations(worker: Attr) -> Attr {
    let own = worker.get("metadata.annotations");
    if own.is_set().is_yes() { own } else { worker.get("template.metadata.annotations") }
}
