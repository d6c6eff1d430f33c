//! The built-in pools of EKS Auto Mode, which are names in a list on the cluster.

use poolguard_sdk::in_dump::BlockedDrain;
use poolguard_sdk::layout::{Autoscaling, Layout, Nodes};
use poolguard_sdk::{Action, Answer, Attr, Cluster, ClusterRef, Number, Pool, PoolState, Resource};

use crate::providers::manifests::karpenter;

const SWITCH: &str = "compute_config[0].enabled";
const LIST: &str = "compute_config[0].node_pools";

/// The provider has a name of its own, since a node group may be called `system` too.
const LAYOUT: Layout = Layout {
    provider: "eks-auto-mode",
    nodes: Nodes { blocked_drain: BlockedDrain::Unknown, ..karpenter::NODES },
    autoscaling: Autoscaling::Custom(|_| Answer::Yes),
    ..Layout::DEFAULT
};

/// Where the cluster goes, or Auto Mode is turned off, there are none: that is one finding on the cluster.
pub fn pools(cluster: &Resource, identity: &ClusterRef) -> Vec<Pool> {
    let (before, after) = (cluster.before(), cluster.after());
    if cluster.action.replaces() || !after.get(SWITCH).flag().is_yes() {
        return Vec::new();
    }
    let old = if before.get(SWITCH).flag().is_yes() { names(before) } else { Vec::new() };
    let new = names(after);
    let is_known = !after.get(LIST).is_unknown() && new.len() == after.get(LIST).items().len();
    let mut pools = Vec::new();
    for name in old.iter().chain(new.iter().filter(|name| !old.contains(name))) {
        let state = PoolState {
            name: Some(name.to_string()),
            cluster: identity.clone(),
            count: Number::Unknown,
            ..LAYOUT.state(Attr::ABSENT, Number::Unknown)
        };
        let mut pool = Pool { path: LIST.into(), ..LAYOUT.outline(cluster, LIST, Attr::ABSENT) };
        (pool.action, pool.before, pool.after) = match (old.contains(name), new.contains(name)) {
            (false, _) if cluster.action == Action::Apply => (Action::Apply, None, Some(state)),
            (false, _) => (Action::Create, None, Some(state)),
            (true, false) if is_known => (Action::Delete, Some(state), None),
            (true, _) => (Action::NoOp, Some(state.clone()), Some(state)),
        };
        pool.update_details(|details| details.assumed_nodes = true);
        pools.push(pool);
    }
    pools
}

/// Marks a cluster whose update turns Auto Mode off.
pub fn note_turned_off(mut cluster: Cluster, resource: &Resource) -> Cluster {
    let switch = [resource.before(), resource.after()].map(|side| side.get(SWITCH).flag());
    if resource.action == Action::Update && switch == [Answer::Yes, Answer::No] {
        cluster.reason = Some(Cluster::COMPUTE_TURNED_OFF.into());
        cluster.replace_paths = vec![SWITCH.into()];
    }
    cluster
}

/// EKS has two built-in pools. The limit keeps the work small on any input.
fn names(cluster: Attr<'_>) -> Vec<&str> {
    cluster.get(LIST).items().filter_map(Attr::text).take(16).collect()
}
