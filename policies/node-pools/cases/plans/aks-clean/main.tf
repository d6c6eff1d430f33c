resource "azurerm_kubernetes_cluster" "otter" {
  name                = "otter"
  location            = "westeurope"
  resource_group_name = "rg"
  dns_prefix          = "otter"

  default_node_pool {
    name                 = "system"
    vm_size              = "Standard_D4s_v5"
    auto_scaling_enabled = true
    min_count            = 1
    max_count            = 12
    node_count           = 2
  }

  identity {
    type = "SystemAssigned"
  }

  lifecycle {
    ignore_changes = [default_node_pool[0].node_count]
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "omitted" {
  name                  = "omitted"
  kubernetes_cluster_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/otter"
  vm_size               = "Standard_D4s_v5"
  auto_scaling_enabled  = true
  min_count             = 0
  max_count             = 9
  orchestrator_version  = "1.33"
}

resource "azurerm_kubernetes_cluster_node_pool" "user" {
  name                  = "user"
  kubernetes_cluster_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/otter"
  vm_size               = "Standard_D4s_v5"
  auto_scaling_enabled  = true
  min_count             = 0
  max_count             = 9
}

resource "azurerm_kubernetes_cluster_node_pool" "fixed" {
  name                  = "fixed"
  kubernetes_cluster_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/otter"
  vm_size               = "Standard_D4s_v5"
  node_count            = 2
}
