resource "tfe_agent_pool" "ci" {
  name         = "ci"
  organization = "example"
}

resource "civo_kubernetes_node_pool" "web" {
  cluster_id = "c1"
  size       = "g4s.kube.medium"
  node_count = 3
}
