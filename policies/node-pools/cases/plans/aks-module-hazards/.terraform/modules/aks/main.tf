variable "autoscale" {
  default = true
}

variable "agents_count" {
  default = 2
}

variable "node_pools" {
  type = map(object({
    name       = string
    node_count = optional(number)
    os_type    = optional(string, "Linux")
  }))
}

resource "azurerm_kubernetes_cluster" "main" {
  name                = "otter"
  location            = "westeurope"
  resource_group_name = "rg"
  dns_prefix          = "otter"

  dynamic "default_node_pool" {
    for_each = var.autoscale ? [] : ["fixed"]
    content {
      name       = "system"
      vm_size    = "Standard_D4s_v5"
      node_count = var.agents_count
    }
  }

  dynamic "default_node_pool" {
    for_each = var.autoscale ? ["scaled"] : []
    content {
      name                 = "system"
      vm_size              = "Standard_D4s_v5"
      auto_scaling_enabled = true
      min_count            = 1
      max_count            = 9
    }
  }

  identity {
    type = "SystemAssigned"
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "extra" {
  for_each = { for key, pool in var.node_pools : key => pool }

  name                  = each.value.name
  kubernetes_cluster_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/rg/providers/Microsoft.ContainerService/managedClusters/otter"
  vm_size               = "Standard_D4s_v5"
  os_type               = each.value.os_type
  node_count            = each.value.node_count
  auto_scaling_enabled  = true
  min_count             = 1
  max_count             = 9

  lifecycle {
    create_before_destroy = true
  }
}
