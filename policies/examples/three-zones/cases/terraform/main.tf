resource "azurerm_kubernetes_cluster_node_pool" "spread" {
  name                  = "spread"
  kubernetes_cluster_id = "/subscriptions/0/resourceGroups/main/providers/Microsoft.ContainerService/managedClusters/prod"
  zones                 = ["1", "2", "3"]
  node_count            = 3
}

resource "google_container_node_pool" "narrow" {
  name           = "narrow"
  cluster        = "prod"
  node_locations = ["europe-west1-b", "europe-west1-c"]
  node_count     = 1
}

resource "google_container_node_pool" "as_the_cluster" {
  name       = "as-the-cluster"
  cluster    = "prod"
  node_count = 1
}

resource "aws_eks_node_group" "one_subnet" {
  cluster_name = "prod"
  subnet_ids   = ["subnet-0a11"]
}

resource "aws_eks_node_group" "staging" {
  cluster_name = "staging"
  subnet_ids   = ["subnet-0a11"]
}
