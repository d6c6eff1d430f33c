//! The Nodes, Pods and PodDisruptionBudgets of a dump, cut down to what scheduling needs.
//!
//! They never become resources. What `skim` does not name, such as a container's environment, is never even copied.

mod budgets;
mod cluster;
mod convert;
pub mod json_list;
mod mask;
#[path = "../../../../../wit/quantity.rs"]
mod quantity;
mod requests;
mod skim;
pub mod yaml_list;

use std::sync::Arc;

use cluster::Indexed;
use convert::{Budget, Pod};
pub use mask::hide_environments;
pub use skim::Item;

use crate::model::cluster::{Cluster, facts};

/// How many nodes, pods and budgets the dumps of a run may hold. Kubernetes supports 150,000 pods.
const MAX_OBJECTS: usize = 500_000;
/// In the `metadata` of a list that the API server has cut short.
pub const NEXT_PAGE: &str = "continue";

/// Why a dump cannot be used. It quotes no value.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Fault {
    #[error("the {kind:?} at line {line} cannot be read: {cause}")]
    Object { kind: Kind, line: usize, cause: Malformed },
    #[error("the list at line {line} is only one page of a longer one; make the dump with `kubectl get`")]
    OnePage { line: usize },
    #[error("there are more than the limit of {MAX_OBJECTS} nodes, pods and budgets")]
    TooManyObjects,
    #[error("matching the budgets to the pods takes more than the limit of {} comparisons", budgets::MAX_COMPARISONS)]
    TooManyComparisons,
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Malformed {
    #[error("a value is repeated or of the wrong type")]
    Shape,
    #[error("it has no name")]
    NoName,
    #[error("an amount of a resource is no quantity")]
    Quantity,
    #[error("`minAvailable` or `maxUnavailable` is neither a count nor a percentage")]
    Share,
    #[error("its selector has an unknown operator")]
    Operator,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Node,
    Pod,
    PodDisruptionBudget,
}

impl Kind {
    pub fn of(api: &str, kind: &str) -> Option<Self> {
        match (api, kind) {
            ("v1", "Node") => Some(Self::Node),
            ("v1", "Pod") => Some(Self::Pod),
            ("policy/v1" | "policy/v1beta1", "PodDisruptionBudget") => Some(Self::PodDisruptionBudget),
            _ => None,
        }
    }
}

/// What some dumps, or a part of one, hold. The objects have no ids yet, and do not know of each other.
#[derive(Default)]
pub struct Found {
    nodes: Vec<facts::Node>,
    pods: Vec<Pod>,
    budgets: Vec<Budget>,
    /// The kinds that it says something of, if only that there are none.
    listed: Vec<Kind>,
}

impl Found {
    pub fn add(&mut self, kind: Kind, api: &str, item: &Item) -> Result<(), Malformed> {
        if item.metadata.name.is_empty() {
            return Err(Malformed::NoName);
        }
        match kind {
            Kind::Node => self.nodes.push(convert::node(item)?),
            Kind::Pod => self.pods.push(convert::pod(item)?),
            Kind::PodDisruptionBudget => self.budgets.push(convert::budget(item, api)?),
        }
        self.list(kind);
        Ok(())
    }

    pub fn list(&mut self, kind: Kind) {
        if !self.listed.contains(&kind) {
            self.listed.push(kind);
        }
    }

    pub fn append(&mut self, mut next: Self) {
        self.nodes.append(&mut next.nodes);
        self.pods.append(&mut next.pods);
        self.budgets.append(&mut next.budgets);
        for kind in next.listed {
            self.list(kind);
        }
    }

    /// Joins and indexes the objects, if the dumps said anything of these kinds.
    pub fn into_cluster(self) -> Result<Option<Arc<dyn Cluster>>, Fault> {
        if self.listed.is_empty() {
            return Ok(None);
        }
        Ok(Some(Arc::new(Indexed::new(self)?)))
    }

    fn count(&self) -> usize {
        self.nodes.len() + self.pods.len() + self.budgets.len()
    }
}
