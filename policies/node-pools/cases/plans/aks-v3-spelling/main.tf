resource "azurerm_kubernetes_cluster_node_pool" "reverted" {
  name                  = "reverted"
  kubernetes_cluster_id = "/subscriptions/0/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/otter"
  vm_size               = "Standard_D4s_v5"
  enable_auto_scaling   = true
  min_count             = 1
  max_count             = 9
  node_count            = 2
}

resource "azurerm_kubernetes_cluster_node_pool" "inert" {
  name                  = "inert"
  kubernetes_cluster_id = "/subscriptions/0/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/otter"
  vm_size               = "Standard_D4s_v5"
  enable_auto_scaling   = false
  min_count             = 1
  max_count             = 9
  node_count            = 2
}

resource "azurerm_kubernetes_cluster_node_pool" "retyped" {
  name                  = "retyped"
  kubernetes_cluster_id = "/subscriptions/0/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/otter"
  vm_size               = "Standard_D4s_v5"
  enable_auto_scaling   = true
  min_count             = 1
  max_count             = 9
}
