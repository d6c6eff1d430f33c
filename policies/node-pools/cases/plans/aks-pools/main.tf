resource "azurerm_kubernetes_cluster_node_pool" "unnamed" {
  name                  = "unnamed"
  kubernetes_cluster_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/otter"
  vm_size               = "Standard_D4s_v5"
  auto_scaling_enabled  = true
  min_count             = 1
  max_count             = 9
}

resource "azurerm_kubernetes_cluster_node_pool" "rotated" {
  name                        = "rotated"
  kubernetes_cluster_id       = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/otter"
  vm_size                     = "Standard_D4s_v5"
  auto_scaling_enabled        = true
  min_count                   = 1
  max_count                   = 9
  max_pods                    = 60
  temporary_name_for_rotation = "tmp"
}

resource "azurerm_kubernetes_cluster_node_pool" "behind" {
  name                  = "behind"
  kubernetes_cluster_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/otter"
  vm_size               = "Standard_D4s_v5"
  auto_scaling_enabled  = true
  min_count             = 1
  max_count             = 9
  orchestrator_version  = "1.32"
}

resource "azurerm_kubernetes_cluster_node_pool" "spot" {
  name                  = "spot"
  kubernetes_cluster_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/otter"
  vm_size               = "Standard_D4s_v5"
  auto_scaling_enabled  = true
  min_count             = 1
  max_count             = 9
  priority              = "Spot"
  eviction_policy       = "Delete"

  lifecycle {
    create_before_destroy = true
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "system" {
  name                  = "system"
  kubernetes_cluster_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/otter"
  vm_size               = "Standard_D4s_v5"
  auto_scaling_enabled  = true
  min_count             = 0
  max_count             = 9
  mode                  = "System"
}
