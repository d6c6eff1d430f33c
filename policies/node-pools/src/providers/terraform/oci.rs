use poolguard_sdk::layout::{Edits, Layout, Machines, Nodes, Spot, Start};
use poolguard_sdk::{Attr, Resource};

use crate::providers::{Provider, add, add_cluster};

pub const PROVIDER: Provider = Provider {
    name: "OCI",
    types: &["oci_containerengine_node_pool", "oci_containerengine_cluster"],
    summary: "Has no bounds, so only drift of the count shows that a pool is autoscaled.",
    read: |resource, reader| match resource.kind.as_str() {
        "oci_containerengine_cluster" => add_cluster(reader, resource, &LAYOUT),
        _ => add(reader, layout_of(resource).pool(resource)),
    },
};

const LAYOUT: Layout = Layout {
    provider: "oci",
    nodes: Nodes::marked_by_id(&[("oci.oraclecloud.com/node-pool-id", "POOL")]),
    count: "node_config_details[0].size",
    cluster: "cluster_id",
    labels: "initial_node_labels",
    machine_type: "node_shape",
    machines: &Machines {
        zones: &["node_config_details[0].placement_configs[*].availability_domain"],
        spot: &[Spot::Written("node_config_details[0].placement_configs[*].preemptible_node_config")],
        disk_size: &["node_source_details[0].boot_volume_size_in_gbs"],
        tags: &["freeform_tags", "node_config_details[0].freeform_tags"],
        ..Machines::UNKNOWN
    },
    edits: &Edits { replaces: &["cluster_id", "compartment_id", "node_image_id", "node_image_name"], ..Edits::NONE },
    ..Layout::DEFAULT
};

const PER_SUBNET: Layout =
    Layout { count: "quantity_per_subnet", zones: "subnet_ids", start: Start::Unknown, ..LAYOUT };

/// The API fills in both forms, so the configuration decides which one is in use.
fn layout_of(pool: &Resource) -> &'static Layout {
    let has_size = |side: Attr| !side.get(LAYOUT.count).is_set().is_no();
    let counts_per_subnet =
        pool.is_set(PER_SUBNET.count).is_yes() || !has_size(pool.before()) && !has_size(pool.after());
    if counts_per_subnet { &PER_SUBNET } else { &LAYOUT }
}
