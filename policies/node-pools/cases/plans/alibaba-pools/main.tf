resource "alicloud_cs_kubernetes_node_pool" "reverted" {
  node_pool_name = "reverted"
  cluster_id     = "c1"
  vswitch_ids    = ["vsw-1"]
  instance_types = ["ecs.g7.xlarge"]
  desired_size   = "2"

  scaling_config {
    enable   = true
    min_size = 1
    max_size = 9
  }
}

resource "alicloud_cs_kubernetes_node_pool" "inert" {
  node_pool_name = "inert"
  cluster_id     = "c1"
  vswitch_ids    = ["vsw-1"]
  instance_types = ["ecs.g7.xlarge"]
  desired_size   = "2"

  scaling_config {
    enable   = false
    min_size = 1
    max_size = 9
  }
}
