use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Machines, Nodes};
use poolguard_sdk::{Action, Answer, Resource};

use crate::providers::{Provider, Reader, add, add_cluster, forget_chosen_zone};

pub const PROVIDER: Provider = Provider {
    name: "Huawei",
    types: &["huaweicloud_cce_node_pool", "huaweicloud_cce_cluster"],
    summary: "The count is only a starting size, unless `ignore_initial_node_count` is false.",
    read,
};

const FIXED_AT_CREATION: &[&str] = &["cluster_id", "flavor_id", "availability_zone", "runtime", "max_pods"];

const LAYOUT: Layout = Layout {
    provider: "huawei",
    nodes: Nodes::marked(&[("cce.cloud.com/cce-nodepool", "POOL")]),
    count: "initial_node_count",
    live_count: "current_node_count",
    min: "min_node_count",
    max: "max_node_count",
    // The provider spells it so.
    autoscaling: Autoscaling::Switch(&["scall_enable"]),
    cluster: "cluster_id",
    machine_type: "flavor_id",
    machines: &Machines {
        zones: &["availability_zone"],
        taints: &["taints"],
        disk_size: &["root_volume[0].size"],
        disk_type: &["root_volume[0].volumetype"],
        tags: &["tags"],
        refine: |_, profile| forget_chosen_zone(profile, "random"),
        ..Machines::UNKNOWN
    },
    edits: &Edits { refused: FIXED_AT_CREATION, ..Edits::NONE },
    ..Layout::DEFAULT
};

const FORCE_NEW: Layout = Layout { edits: &Edits { replaces: FIXED_AT_CREATION, ..Edits::NONE }, ..LAYOUT };

fn read(resource: &Resource, reader: &mut Reader) {
    if resource.kind == "huaweicloud_cce_cluster" {
        return add_cluster(reader, resource, &LAYOUT);
    }
    let layout = if resource.after().get("enable_force_new").flag().is_yes() { &FORCE_NEW } else { &LAYOUT };
    let mut pool = layout.pool(resource);
    let ignores = resource.after().get("ignore_initial_node_count");
    if ignores.is_set().is_no() || ignores.flag().is_yes() {
        (pool.count.exempt, pool.count.changes) = (Answer::Yes, Answer::No);
        let live = pool.live();
        if let Some(after) = &mut pool.after
            && matches!(pool.action, Action::Update | Action::NoOp)
        {
            after.count = live;
        }
    }
    add(reader, pool);
}
