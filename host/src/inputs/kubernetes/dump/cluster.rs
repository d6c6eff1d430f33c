//! The objects of all the dumps, joined and indexed once for every input and policy of the run.

use std::collections::BTreeMap;

use rayon::slice::ParallelSliceMut;
use rustc_hash::FxHashMap;

use super::convert::{Budget, Pod};
use super::{Fault, Found, Kind, MAX_OBJECTS, budgets, requests};
use crate::model::cluster::{Cluster, PodGroup, facts};

/// What each counts as, in bytes of input, toward a policy's limits.
const NODE_BYTES: usize = 1 << 10;
const POD_BYTES: usize = 128;

/// An id is a position in one of these lists.
pub struct Indexed {
    contents: facts::Contents,
    nodes: Vec<facts::Node>,
    pods: Vec<Pod>,
    budgets: Vec<Budget>,
    /// By the key and then the value of a label or an annotation.
    nodes_by_label: FxHashMap<String, BTreeMap<String, Vec<u32>>>,
    pods_by_node: Vec<Vec<u32>>,
    pods_by_workload: Vec<Vec<u32>>,
    pods_by_budget: Vec<Vec<u32>>,
}

impl Indexed {
    pub fn new(found: Found) -> Result<Self, Fault> {
        if found.count() > MAX_OBJECTS {
            return Err(Fault::TooManyObjects);
        }
        let Found { mut nodes, mut pods, mut budgets, listed } = found;
        sort_keeping_last(&mut nodes, |node| ("", &node.name));
        sort_keeping_last(&mut pods, |pod| (&pod.facts.namespace, &pod.facts.name));
        sort_keeping_last(&mut budgets, |budget| (&budget.facts.namespace, &budget.facts.name));
        pods.retain(|pod| !pod.has_finished);

        let pods_by_node = join_nodes(&mut nodes, &mut pods);
        let pods_by_workload = join_workloads(&mut pods);
        let pods_by_budget = join_budgets(&mut budgets, &mut pods)?;
        let mut namespaces: Vec<_> = pods.iter().map(|pod| &pod.facts.namespace).collect();
        namespaces.dedup();
        let count = |kind, count: usize| listed.contains(&kind).then_some(count as u32);
        let elsewhere = pods.iter().filter(|pod| pod.facts.node.is_none() && !pod.node_name.is_empty());
        let contents = facts::Contents {
            nodes: count(Kind::Node, nodes.len()),
            pods: count(Kind::Pod, pods.len()),
            budgets: count(Kind::PodDisruptionBudget, budgets.len()),
            namespaces: namespaces.into_iter().cloned().collect(),
            pods_on_other_nodes: elsewhere.count() as u32,
        };
        let nodes_by_label = by_label(&nodes);
        Ok(Self { contents, nodes, pods, budgets, nodes_by_label, pods_by_node, pods_by_workload, pods_by_budget })
    }
}

/// Sorts by namespace and name. Of an object that several dumps hold, the last one's is kept.
fn sort_keeping_last<T: Send>(objects: &mut Vec<T>, identity: impl Fn(&T) -> (&str, &str) + Sync) {
    objects.reverse();
    objects.par_sort_by(|a, b| identity(a).cmp(&identity(b)));
    objects.dedup_by(|a, b| identity(a) == identity(b));
}

fn join_nodes(nodes: &mut [facts::Node], pods: &mut [Pod]) -> Vec<Vec<u32>> {
    let mut members = vec![Vec::new(); nodes.len()];
    for (id, node) in (0..).zip(nodes.iter_mut()) {
        node.id = id;
    }
    let positions: FxHashMap<_, _> = nodes.iter().map(|node| (node.name.clone(), node.id as usize)).collect();
    for (at, Pod { facts: pod, node_name, .. }) in (0..).zip(pods) {
        let Some(&position) = positions.get(node_name) else { continue };
        let node = &mut nodes[position];
        pod.node = Some(node.id);
        members[position].push(at);
        requests::add(&mut node.requested, &pod.requests);
        if pod.daemon || pod.mirror {
            requests::add(&mut node.requested_by_daemons, &pod.requests);
        }
    }
    members
}

fn join_workloads(pods: &mut [Pod]) -> Vec<Vec<u32>> {
    let (mut ids, mut all) = (FxHashMap::default(), Vec::<Vec<u32>>::new());
    for (at, Pod { facts: pod, .. }) in (0..).zip(pods.iter()) {
        let id = *ids.entry((&pod.namespace, &pod.workload.kind, &pod.workload.name)).or_insert(all.len());
        if id == all.len() {
            all.push(Vec::new());
        }
        all[id].push(at);
    }
    for (id, members) in (0..).zip(&all) {
        let ready = count_ready(members, pods);
        for at in members {
            let workload = &mut pods[*at as usize].facts.workload;
            (workload.id, workload.pods, workload.ready_pods) = (id, members.len() as u32, ready);
        }
    }
    all
}

fn join_budgets(budgets: &mut [Budget], pods: &mut [Pod]) -> Result<Vec<Vec<u32>>, Fault> {
    let all = budgets::select(budgets, pods)?;
    for ((id, Budget { facts: budget, .. }), members) in (0..).zip(budgets).zip(&all) {
        (budget.id, budget.pods, budget.ready_pods) = (id, members.len() as u32, count_ready(members, pods));
        for at in members {
            pods[*at as usize].facts.budgets.push(id);
        }
    }
    Ok(all)
}

fn count_ready(members: &[u32], pods: &[Pod]) -> u32 {
    members.iter().filter(|at| pods[**at as usize].facts.ready).count() as u32
}

fn by_label(nodes: &[facts::Node]) -> FxHashMap<String, BTreeMap<String, Vec<u32>>> {
    let mut index = FxHashMap::<_, BTreeMap<_, Vec<_>>>::default();
    for node in nodes {
        for label in node.labels.iter().chain(&node.annotations) {
            let ids = index.entry(label.key.clone()).or_default().entry(label.value.clone()).or_default();
            if ids.last() != Some(&node.id) {
                ids.push(node.id);
            }
        }
    }
    index
}

impl Cluster for Indexed {
    fn size(&self) -> usize {
        self.nodes.len() * NODE_BYTES + self.pods.len() * POD_BYTES
    }

    fn summary(&self) -> facts::Contents {
        self.contents.clone()
    }

    fn nodes(&self) -> Vec<facts::Node> {
        self.nodes.clone()
    }

    fn nodes_with(&self, key: &str, value: &str) -> Vec<facts::Node> {
        let ids = self.nodes_by_label.get(key).and_then(|values| values.get(value));
        ids.into_iter().flatten().map(|id| self.nodes[*id as usize].clone()).collect()
    }

    fn node_values(&self, key: &str) -> Vec<facts::Tally> {
        let values = self.nodes_by_label.get(key).into_iter().flatten();
        values.map(|(value, ids)| facts::Tally { value: value.clone(), nodes: ids.len() as u32 }).collect()
    }

    fn pods(&self, group: PodGroup) -> Vec<facts::Pod> {
        let members = match group {
            PodGroup::Node(id) => self.pods_by_node.get(id as usize),
            PodGroup::Workload(id) => self.pods_by_workload.get(id as usize),
            PodGroup::Budget(id) => self.pods_by_budget.get(id as usize),
        };
        members.into_iter().flatten().map(|at| (*self.pods[*at as usize].facts).clone()).collect()
    }

    fn budget(&self, id: u32) -> Option<facts::Budget> {
        Some(self.budgets.get(id as usize)?.facts.clone())
    }
}
