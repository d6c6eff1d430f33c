//! What dumps say of a cluster's nodes, pods and budgets.

pub use super::bindings::poolguard::policy::cluster_facts as facts;

/// The questions of the `cluster-facts` interface in `wit/`.
pub trait Cluster: Send + Sync {
    /// What it adds, in bytes of input, to a policy's limits.
    fn size(&self) -> usize;

    fn summary(&self) -> facts::Contents;

    fn nodes(&self) -> Vec<facts::Node>;

    fn nodes_with(&self, key: &str, value: &str) -> Vec<facts::Node>;

    fn node_values(&self, key: &str) -> Vec<facts::Tally>;

    fn pods(&self, group: PodGroup) -> Vec<facts::Pod>;

    fn budget(&self, id: u32) -> Option<facts::Budget>;
}

/// Some pods, by the id of what they have in common.
#[derive(Clone, Copy)]
pub enum PodGroup {
    Node(u32),
    Workload(u32),
    Budget(u32),
}
