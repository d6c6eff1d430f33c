resource "vultr_kubernetes_node_pools" "inert" {
  label         = "inert"
  cluster_id    = "c1"
  plan          = "vc2-2c-4gb"
  node_quantity = 3
  auto_scaler   = false
  min_nodes     = 3
  max_nodes     = 3
}

resource "vultr_kubernetes_node_pools" "capped" {
  label         = "capped"
  cluster_id    = "c1"
  plan          = "vc2-2c-4gb"
  node_quantity = 2
  auto_scaler   = true
  min_nodes     = 1
  max_nodes     = 4

  lifecycle {
    ignore_changes = [node_quantity]
  }
}

resource "vultr_kubernetes_node_pools" "deaf" {
  label         = "deaf"
  cluster_id    = "c1"
  plan          = "vc2-2c-4gb"
  node_quantity = 2
  auto_scaler   = true
  min_nodes     = 1
  max_nodes     = 9

  lifecycle {
    ignore_changes = all
  }
}
