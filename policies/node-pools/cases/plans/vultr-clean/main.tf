resource "vultr_kubernetes_node_pools" "zero" {
  label         = "zero"
  cluster_id    = "c1"
  plan          = "vc2-2c-4gb"
  node_quantity = 1
  auto_scaler   = true
  min_nodes     = 0
  max_nodes     = 4

  lifecycle {
    ignore_changes = [node_quantity]
  }
}

resource "vultr_kubernetes_node_pools" "fixed" {
  label         = "fixed"
  cluster_id    = "c1"
  plan          = "vc2-2c-4gb"
  node_quantity = 3
}
