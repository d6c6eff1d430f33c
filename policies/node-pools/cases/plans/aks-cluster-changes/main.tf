resource "azurerm_kubernetes_cluster" "rotated" {
  name                = "rotated"
  location            = "westeurope"
  resource_group_name = "rg"
  dns_prefix          = "rotated"

  default_node_pool {
    name                 = "system"
    vm_size              = "Standard_D4s_v5"
    auto_scaling_enabled = true
    min_count            = 1
    max_count            = 9
  }

  identity {
    type = "SystemAssigned"
  }
}

resource "azurerm_kubernetes_cluster" "fixed" {
  name                = "fixed"
  location            = "westeurope"
  resource_group_name = "rg"
  dns_prefix          = "fixed"

  default_node_pool {
    name       = "system"
    vm_size    = "Standard_D4s_v5"
    node_count = 2
  }

  identity {
    type = "SystemAssigned"
  }
}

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
    max_count            = 9
    node_count           = 2
  }

  identity {
    type = "SystemAssigned"
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "web" {
  name                  = "web"
  kubernetes_cluster_id = azurerm_kubernetes_cluster.otter.id
  vm_size               = "Standard_D4s_v5"
  auto_scaling_enabled  = true
  min_count             = 4
  max_count             = 9
}
