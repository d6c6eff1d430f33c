resource "scaleway_k8s_pool" "retyped" {
  name        = "retyped"
  cluster_id  = "fr-par/c1"
  node_type   = "DEV1-M"
  size        = 2
  autoscaling = true
  min_size    = 1
  max_size    = 9

  lifecycle {
    create_before_destroy = true
  }
}

resource "scaleway_k8s_pool" "fixed" {
  name        = "fixed"
  cluster_id  = "fr-par/c1"
  node_type   = "DEV1-M"
  size        = 2
  autoscaling = false
}

resource "scaleway_k8s_pool" "capped" {
  name        = "capped"
  cluster_id  = "fr-par/c1"
  node_type   = "DEV1-M"
  size        = 2
  autoscaling = true
  min_size    = 1
  max_size    = 4
}

resource "scaleway_k8s_pool" "inert" {
  name       = "inert"
  cluster_id = "fr-par/c1"
  node_type  = "DEV1-M"
  size       = 2
  min_size   = 1
  max_size   = 5
}
