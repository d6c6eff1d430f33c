use poolguard_sdk::layout::{Autoscaling, ClusterLayout, Edits, Layout, Machines, Nodes, Start, Versions};
use poolguard_sdk::{Action, Attr, Effect, Pool, Resource, Roll};

use crate::providers::{Provider, Reader, add, add_cluster};

pub const PROVIDER: Provider = Provider {
    name: "Linode",
    types: &["linode_lke_node_pool", "linode_lke_cluster"],
    summary: "Inline pools are matched by position, and a new `type` deletes one at once, within an update.",
    read,
};

const LAYOUT: Layout = Layout {
    provider: "linode",
    nodes: Nodes::marked_by_id(&[("lke.linode.com/pool-id", "POOL")]),
    count: "node_count",
    min: "autoscaler[0].min",
    max: "autoscaler[0].max",
    autoscaling: Autoscaling::Block("autoscaler"),
    start: Start::Minimum,
    name: &["label"],
    cluster: "cluster_id",
    machine_type: "type",
    machines: &Machines { taints: &["taint"], tags: &["tags"], ..Machines::PLAIN },
    edits: &Edits { replaces: &["type", "disk_encryption", "cluster_id"], taints: "taint", ..Edits::NONE },
    ..Layout::DEFAULT
};

const INLINE: Layout = Layout { count: "count", ..LAYOUT };

const CLUSTER_EDITS: Edits = Edits { rolls: &["k8s_version"], replaces: &["region"], ..Edits::NONE };

const INLINE_HELP: &str = "Revert it, add a last `pool` block with the new values, and drain this pool. Then make \
                           this edit, drain the last pool, and remove its block. Removing any other block shifts \
                           the rest, which replaces them.";

fn read(resource: &Resource, reader: &mut Reader) {
    if resource.kind == "linode_lke_node_pool" {
        return add(reader, LAYOUT.pool(resource));
    }
    let predicted = CLUSTER_EDITS.predict(resource, None);
    let cluster = predicted.as_ref().unwrap_or(resource);
    add_cluster(reader, cluster, &LAYOUT);
    for mut pool in INLINE.inline_pools(cluster, "pool", &ClusterLayout::by_id(LAYOUT.provider)) {
        if pool.action == Action::Update {
            judge_update(cluster, &mut pool);
        }
        add(reader, pool);
    }
}

/// The provider makes a new pool within the cluster's update, and deletes the old one before the new nodes are ready.
fn judge_update(cluster: &Resource, pool: &mut Pool) {
    let versions = |path: &str| Versions {
        earlier: cluster.before().get(path),
        live: Attr::ABSENT,
        new: cluster.after().get(path),
    };
    let edits = INLINE.edits.find(&pool.path, versions(&pool.path)).into_iter();
    pool.replace_paths =
        edits.filter(|edit| edit.certain && edit.effect == Effect::Replaces).map(|edit| edit.path).collect();
    if pool.replace_paths.is_empty() {
        let mut upgrades = CLUSTER_EDITS.find("", versions(""));
        upgrades.retain(|edit| edit.effect == Effect::Rolls);
        return pool.record_edits(upgrades, Roll::default);
    }
    pool.action = Action::DeleteThenCreate;
    pool.update_details(|details| details.replacement_help = Some(INLINE_HELP.into()));
}
