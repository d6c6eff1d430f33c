resource "digitalocean_kubernetes_cluster" "main" {
  name    = "main"
  region  = "ams3"
  version = "1.33.1-do.0"

  node_pool {
    name       = "default"
    size       = "s-2vcpu-4gb"
    auto_scale = true
    min_nodes  = 1
    max_nodes  = 12
  }
}

resource "digitalocean_kubernetes_node_pool" "stored" {
  name       = "stored"
  cluster_id = "c1"
  size       = "s-2vcpu-4gb"
  auto_scale = true
  min_nodes  = 1
  max_nodes  = 9
}

resource "digitalocean_kubernetes_node_pool" "nulled" {
  name       = "nulled"
  cluster_id = "c1"
  size       = "s-2vcpu-4gb"
  auto_scale = true
  min_nodes  = 1
  max_nodes  = 9
}

resource "digitalocean_kubernetes_node_pool" "switched_off" {
  name       = "switched_off"
  cluster_id = "c1"
  size       = "s-2vcpu-4gb"
  auto_scale = false
}

resource "digitalocean_kubernetes_node_pool" "resized" {
  name       = "resized"
  cluster_id = "c1"
  size       = "s-2vcpu-4gb"
  auto_scale = true
  min_nodes  = 5
  max_nodes  = 9
  node_count = 1

  lifecycle {
    create_before_destroy = true
    ignore_changes        = [node_count]
  }
}
