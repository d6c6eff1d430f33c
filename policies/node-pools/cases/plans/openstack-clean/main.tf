resource "openstack_containerinfra_nodegroup_v1" "ignored" {
  name           = "ignored"
  cluster_id     = "c1"
  min_node_count = 1
  max_node_count = 9

  lifecycle {
    ignore_changes = [node_count]
  }
}

resource "openstack_containerinfra_nodegroup_v1" "fixed" {
  name       = "fixed"
  cluster_id = "c1"
  node_count = 2
}
