//! Makes the cluster of a seed, then really makes a change to it, and notes what Kubernetes does.

use fastrand::Rng;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::api::Api;
use super::cluster::{Cluster, is_ready, name};
use super::pools::{Change, Pool, one_in, pick};
use super::workloads::{budget_spec, pod_spec};

const APPS: [&str; 6] = ["cart", "ledger", "mailer", "search", "render", "portal"];

#[derive(Debug, Deserialize, Serialize)]
pub struct Outcome {
    pub change: Change,
    /// The pods that the scheduler found no node for.
    pub pending: Vec<String>,
    /// The pods that the Eviction API would not let go.
    pub refused: Vec<String>,
    /// In a roll, those of them that it also refused with every pod ready.
    pub refused_for_good: Vec<String>,
    /// The workloads with no budget that had two or more ready pods, all on the nodes that went.
    pub wiped_out: Vec<String>,
}

pub struct Trial {
    pub plan: Value,
    pub dump: Value,
    pub outcome: Outcome,
}

pub fn run(api: &Api, seed: u64) -> Trial {
    let rng = &mut Rng::with_seed(seed);
    let cluster = Cluster::new(api, format!("seed{seed}"));
    let change = [Change::Remove, Change::Shrink, Change::Replace, Change::Roll][seed as usize % 4];
    let mut pool = Pool::random(rng, &cluster.name, "apps");
    pool.count += usize::from(change == Change::Shrink);
    pool.max = pool.count;
    let after = pool.after(change, rng);
    let others: Vec<_> =
        ["base", "extra"][..rng.usize(1..=2)].iter().map(|name| Pool::random(rng, &cluster.name, name)).collect();

    for pool in others.iter().chain([&pool]) {
        for number in 0..pool.count {
            cluster.add_node(pool, number);
        }
    }
    cluster.add_finished_pod(&pick(rng, &[&pool, &others[0]]).node_name(0));
    let unbudgeted = add_workloads(&cluster, change, rng);
    if one_in(rng, 6) {
        cluster.cordon(&others[0].node_name(0));
    }
    let dump = cluster.dump();

    // EKS chooses which nodes a shrinking group loses.
    let mut going: Vec<_> = (0..pool.count).map(|number| pool.node_name(number)).collect();
    rng.shuffle(&mut going);
    if let (Change::Shrink, Some(after)) = (change, &after) {
        going.truncate(pool.count - after.count);
    }
    let (displaced, staying): (Vec<_>, Vec<_>) =
        cluster.workload_pods().into_iter().partition(|pod| going.iter().any(|node| pod["spec"]["nodeName"] == *node));
    let (refused, refused_for_good) = match change {
        Change::Roll => evict_each_alone(&cluster, &displaced),
        _ => (evict_together(&cluster, &displaced), Vec::new()),
    };
    let is_wiped_out = |app: &&str| {
        let [lost, kept] =
            [&displaced, &staying].map(|pods| pods_of(app, pods).into_iter().filter(|pod| is_ready(pod)).count());
        lost >= 2 && kept == 0
    };
    let wiped_out = unbudgeted.into_iter().filter(is_wiped_out).map(String::from).collect();

    for node in &going {
        cluster.remove_node(node);
    }
    if let (Change::Replace | Change::Roll, Some(after)) = (change, &after) {
        for number in 0..after.count {
            cluster.add_node(after, 10 + number);
        }
    }
    // The most that an autoscaler could do.
    for pool in &others {
        for number in pool.count..pool.max {
            cluster.add_node(pool, number);
        }
    }
    cluster.let_the_scheduler_catch_up();
    for pod in &displaced {
        cluster.recreate(pod);
    }
    let pending = cluster.schedule();
    cluster.remove();

    let outcome = Outcome { change, pending, refused, refused_for_good, wiped_out };
    Trial { plan: plan(change, &pool, after.as_ref(), &others), dump, outcome }
}

fn pods_of<'a>(app: &str, pods: &'a [Value]) -> Vec<&'a Value> {
    pods.iter().filter(|pod| pod["metadata"]["labels"]["app"] == app).collect()
}

/// Runs as much of some workloads as fits. Returns those that have no budget.
fn add_workloads(cluster: &Cluster, change: Change, rng: &mut Rng) -> Vec<&'static str> {
    cluster.let_the_scheduler_catch_up();
    let apps = &APPS[..rng.usize(3..=APPS.len())];
    for app in apps {
        cluster.add_workload(app, rng.usize(1..=4), &pod_spec(rng, &cluster.name));
    }
    cluster.schedule();

    let (pods, mut unbudgeted) = (cluster.workload_pods(), Vec::new());
    for app in apps {
        let pods = pods_of(app, &pods);
        cluster.set_replicas(app, pods.len());
        for pod in &pods {
            cluster.set_ready(name(pod), !one_in(rng, 6));
        }
        if pods.is_empty() || rng.bool() {
            unbudgeted.push(*app);
            continue;
        }
        cluster.add_budget(app, app, budget_spec(rng, app));
        // The Eviction API refuses such a pod outright, so it cannot tell whether forcing it out breaks a budget.
        if change == Change::Roll && one_in(rng, 8) {
            cluster.add_budget(&format!("{app}-too"), app, budget_spec(rng, app));
        }
    }
    unbudgeted
}

/// A roll waits for each pod to come back. Returns the pods that cannot go now, and those of them that never can.
fn evict_each_alone(cluster: &Cluster, pods: &[Value]) -> (Vec<String>, Vec<String>) {
    let is_refused = |pod: &&Value| !cluster.evict(pod, "?dryRun=All");
    let refused: Vec<_> = pods.iter().filter(is_refused).collect();
    for pod in cluster.workload_pods().iter().filter(|pod| !is_ready(pod)) {
        cluster.set_ready(name(pod), true);
    }
    cluster.settled_budgets();
    let for_good = refused.iter().copied().filter(is_refused).map(|pod| name(pod).into()).collect();
    (refused.into_iter().map(|pod| name(pod).into()).collect(), for_good)
}

/// Returns the ready pods that budgets do not let go while the others are away.
fn evict_together(cluster: &Cluster, pods: &[Value]) -> Vec<String> {
    pods.iter().filter(|pod| is_ready(pod) && !cluster.evict(pod, "")).map(|pod| name(pod).into()).collect()
}

fn plan(change: Change, pool: &Pool, after: Option<&Pool>, others: &[Pool]) -> Value {
    let actions: &[&str] = match change {
        Change::Remove => &["delete"],
        Change::Replace => &["create", "delete"],
        Change::Shrink | Change::Roll => &["update"],
    };
    let mut changes = vec![pool.planned(actions, after)];
    changes.extend(others.iter().map(|other| other.planned(&["no-op"], Some(other))));
    json!({"format_version": "1.2", "terraform_version": "1.15.5", "planned_values": {}, "resource_changes": changes})
}
