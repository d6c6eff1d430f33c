module "aks" {
  source     = "Azure/aks/azurerm"
  version    = "11.5.0"
  node_pools = { web = { name = "web" } }
}
