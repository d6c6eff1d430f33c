resource "openstack_containerinfra_nodegroup_v1" "grown" {
  name           = "grown"
  cluster_id     = "c1"
  min_node_count = 1
  max_node_count = 9
}

resource "openstack_containerinfra_nodegroup_v1" "fresh" {
  name           = "fresh"
  cluster_id     = "c1"
  max_node_count = 9
}

resource "openstack_containerinfra_cluster_v1" "main" {
  name                = "main"
  cluster_template_id = "t1"
  node_count          = 2
}
