resource "aws_eks_node_group" "mixed" {
  instance_types = ["m6i.large", "p4d.24xlarge"]
}

resource "google_container_node_pool" "web" {
  node_config {
    machine_type = "n2-standard-4"
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "gpu" {
  vm_size = "Standard_NC24ads_A100_v4"
}
