module "aks" {
  source     = "Azure/aks/azurerm"
  version    = "11.5.0"
  node_pools = { pinned = { name = "pinned", node_count = 2 }, web = { name = "web2" } }
}
