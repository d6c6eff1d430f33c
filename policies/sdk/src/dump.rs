//! The Nodes, Pods and PodDisruptionBudgets that `--live` was given, cut down to what scheduling needs.
//!
//! Each call copies its answer from the host, so ask for the nodes of one pool before asking for all.
//! A native unit test has no host, and sees a run with no dump.

use std::cell::OnceCell;

use crate::bindings::poolguard::policy::cluster_facts as host;
pub use crate::bindings::poolguard::policy::cluster_facts::{
    Budget, BudgetStatus, Constraints, Contents, Label, Node, Pod, Quantity, Requirement, Share, Taint, Tally, Term,
    Toleration, Workload,
};

fn ask<T: Default>(question: impl FnOnce() -> T) -> T {
    if cfg!(target_arch = "wasm32") { question() } else { T::default() }
}

/// What the dumps hold. Look here before reading an empty answer as "there are none".
pub fn contents() -> Contents {
    let nothing = Contents { nodes: None, pods: None, budgets: None, namespaces: Vec::new(), pods_on_other_nodes: 0 };
    ask(|| Some(host::summary())).unwrap_or(nothing)
}

/// Every node, sorted by name. A node's id is its position here.
pub fn nodes() -> Vec<Node> {
    ask(host::nodes)
}

/// The nodes that have this label or annotation.
pub fn nodes_with(key: &str, value: &str) -> Vec<Node> {
    ask(|| host::nodes_with(key, value))
}

/// The values that nodes have for a label or annotation, and how many have each.
pub fn node_values(key: &str) -> Vec<Tally> {
    ask(|| host::node_values(key))
}

/// The budget with an id from [`Pod::budgets`].
pub fn budget(id: u32) -> Option<Budget> {
    ask(|| host::find_budget(id))
}

/// How much of the resource `name` a list holds.
pub fn amount(quantities: &[Quantity], name: &str) -> u64 {
    quantities.iter().find(|quantity| quantity.name == name).map_or(0, |quantity| quantity.amount)
}

fn value_of<'a>(labels: &'a [Label], key: &str) -> Option<&'a str> {
    labels.iter().find(|label| label.key == key).map(|label| label.value.as_str())
}

/// Keeps the answers that several rules ask for. [`Context`](crate::Context) has one.
#[derive(Default)]
pub struct Cache {
    nodes: OnceCell<Vec<Node>>,
    /// By the node's id.
    pods: OnceCell<Vec<OnceCell<Vec<Pod>>>>,
}

impl Cache {
    /// Like [`nodes`].
    pub fn nodes(&self) -> &[Node] {
        self.nodes.get_or_init(nodes)
    }

    /// Like [`Node::pods`].
    pub fn pods_on(&self, node: &Node) -> &[Pod] {
        let pods = self.pods.get_or_init(|| self.nodes().iter().map(|_| OnceCell::new()).collect());
        pods.get(node.id as usize).map_or(&[], |pods| pods.get_or_init(|| node.pods()))
    }
}

impl Node {
    /// The value of a label.
    pub fn label(&self, key: &str) -> Option<&str> {
        value_of(&self.labels, key)
    }

    /// The value of an annotation.
    pub fn annotation(&self, key: &str) -> Option<&str> {
        value_of(&self.annotations, key)
    }

    /// The pods that run on it, DaemonSet and mirror pods included.
    pub fn pods(&self) -> Vec<Pod> {
        ask(|| host::pods_on(self.id))
    }
}

impl Pod {
    /// The value of a label.
    pub fn label(&self, key: &str) -> Option<&str> {
        value_of(&self.labels, key)
    }

    /// The value of an annotation, if that is `true`, `false` or a duration.
    pub fn switch(&self, key: &str) -> Option<&str> {
        value_of(&self.switches, key)
    }
}

impl Workload {
    /// Its pods, wherever they run.
    pub fn members(&self) -> Vec<Pod> {
        ask(|| host::pods_of(self.id))
    }
}

impl Budget {
    /// The pods that it selects, wherever they run.
    pub fn members(&self) -> Vec<Pod> {
        ask(|| host::pods_under(self.id))
    }
}
