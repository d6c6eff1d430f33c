//! What a change does to the pods of a cluster dump. The three rules on pods put it into words.

pub mod budgets;
pub mod departure;
pub mod fit;
mod packing;
mod shape;
mod supply;

use poolguard_sdk::dump::{Cache, Node, Pod};

type Context<'a> = poolguard_sdk::Context<'a, crate::settings::Settings>;

/// The pods that have to leave a node before it goes.
pub fn tenants<'a>(dump: &'a Cache, node: &Node) -> impl Iterator<Item = &'a Pod> + use<'a> {
    dump.pods_on(node).iter().filter(|pod| !pod.daemon && !pod.mirror && !pod.terminating)
}

/// "Deployment `shop/checkout`".
pub fn workload_name(pod: &Pod) -> String {
    format!("{} `{}/{}`", pod.workload.kind, pod.namespace, pod.workload.name)
}

/// The first few of `items`, each once, and how many more there are.
pub fn some_of(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    const SHOWN: usize = 5;
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items.dedup();
    let more = items.len().saturating_sub(SHOWN);
    items.truncate(SHOWN);
    if more > 0 {
        items.push(format!("and {more} more"));
    }
    items.join(separator)
}
