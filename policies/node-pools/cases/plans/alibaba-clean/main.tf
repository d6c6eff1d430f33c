resource "alicloud_cs_kubernetes_node_pool" "omitted" {
  node_pool_name = "omitted"
  cluster_id     = "c1"
  vswitch_ids    = ["vsw-1"]
  instance_types = ["ecs.g7.xlarge"]

  scaling_config {
    enable   = true
    min_size = 1
    max_size = 9
  }
}

resource "alicloud_cs_kubernetes_node_pool" "fixed" {
  node_pool_name = "fixed"
  cluster_id     = "c1"
  vswitch_ids    = ["vsw-1"]
  instance_types = ["ecs.g7.xlarge"]
  desired_size   = "2"
}

resource "alicloud_cs_kubernetes_node_pool" "fresh" {
  node_pool_name = "fresh"
  cluster_id     = "c1"
  vswitch_ids    = ["vsw-1"]
  instance_types = ["ecs.g7.xlarge"]
  desired_size   = "2"
}
