resource "azurerm_kubernetes_cluster" "grown" {
  name                = "grown"
  location            = "westeurope"
  resource_group_name = "rg"
  dns_prefix          = "grown"

  default_node_pool {
    name                 = "system"
    vm_size              = "Standard_D4s_v5"
    auto_scaling_enabled = true
    min_count            = 1
    max_count            = 9
    node_count           = 4
  }

  identity {
    type = "SystemAssigned"
  }
}

resource "azurerm_kubernetes_cluster" "raised" {
  name                = "raised"
  location            = "westeurope"
  resource_group_name = "rg"
  dns_prefix          = "raised"

  default_node_pool {
    name                 = "system"
    vm_size              = "Standard_D4s_v5"
    auto_scaling_enabled = true
    min_count            = 3
    max_count            = 9
    node_count           = 2
  }

  identity {
    type = "SystemAssigned"
  }
}

resource "azurerm_kubernetes_cluster" "outside" {
  name                = "outside"
  location            = "westeurope"
  resource_group_name = "rg"
  dns_prefix          = "outside"

  default_node_pool {
    name                 = "system"
    vm_size              = "Standard_D4s_v5"
    auto_scaling_enabled = true
    min_count            = 3
    max_count            = 9
    node_count           = 1
  }

  identity {
    type = "SystemAssigned"
  }
}
