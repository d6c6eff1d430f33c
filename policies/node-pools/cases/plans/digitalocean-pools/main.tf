resource "digitalocean_kubernetes_cluster" "main" {
  name    = "main"
  region  = "ams3"
  version = "1.33.1-do.0"

  node_pool {
    name       = "default"
    size       = "s-2vcpu-4gb"
    auto_scale = true
    min_nodes  = 1
    max_nodes  = 9
    node_count = 2
  }
}

resource "digitalocean_kubernetes_node_pool" "grown" {
  name       = "grown"
  cluster_id = "c1"
  size       = "s-2vcpu-4gb"
  auto_scale = true
  min_nodes  = 1
  max_nodes  = 9
  node_count = 4
}

resource "digitalocean_kubernetes_node_pool" "zero" {
  name       = "zero"
  cluster_id = "c1"
  size       = "s-2vcpu-4gb"
  auto_scale = true
  min_nodes  = 0
  max_nodes  = 9
}

resource "digitalocean_kubernetes_node_pool" "inert" {
  name       = "inert"
  cluster_id = "c1"
  size       = "s-2vcpu-4gb"
  node_count = 3
  min_nodes  = 3
  max_nodes  = 3
}

resource "digitalocean_kubernetes_node_pool" "resized" {
  name       = "resized"
  cluster_id = "c1"
  size       = "s-2vcpu-4gb"
  auto_scale = true
  min_nodes  = 2
  max_nodes  = 9
}
