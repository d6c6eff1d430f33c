variable "spot" {
  type = bool
}

resource "aws_eks_node_group" "bare" {
  capacity_type = "SPOT"
}

resource "aws_eks_node_group" "tainted" {
  capacity_type = "SPOT"
  taint {
    key    = "spot"
    effect = "NO_SCHEDULE"
  }
}

resource "aws_eks_node_group" "on_demand" {
  capacity_type = "ON_DEMAND"
}

# The cloud taints these nodes itself.
resource "azurerm_kubernetes_cluster_node_pool" "batch" {
  priority = "Spot"
}

resource "google_container_node_pool" "undecided" {
  node_config {
    spot = var.spot
  }
}
