use poolguard_sdk::layout::{Edits, Layout, Machines, Nodes};

use crate::providers::{Provider, add, add_cluster_with_pools};

pub const PROVIDER: Provider = Provider {
    name: "Civo",
    types: &["civo_kubernetes_node_pool", "civo_kubernetes_cluster"],
    summary: "Has no bounds, so only drift of the count shows that a pool is autoscaled. A new `size` fails at apply.",
    read: |resource, reader| match resource.kind.as_str() {
        "civo_kubernetes_cluster" => add_cluster_with_pools(reader, resource, &INLINE, "pools"),
        _ => add(reader, LAYOUT.pool(resource)),
    },
};

const INLINE: Layout = Layout {
    provider: "civo",
    nodes: Nodes::marked_by_id(&[("kubernetes.civo.com/civo-node-pool", "POOL")]),
    count: "node_count",
    name: &["label"],
    cluster: "cluster_id",
    machine_type: "size",
    machines: &Machines { taints: &["taint"], ..Machines::PLAIN },
    ..Layout::DEFAULT
};

const LAYOUT: Layout = Layout { edits: &Edits { refused: &["size"], ..Edits::NONE }, ..INLINE };
