resource "scaleway_k8s_pool" "grown" {
  name        = "grown"
  cluster_id  = "fr-par/c1"
  node_type   = "DEV1-M"
  size        = 2
  autoscaling = true
  min_size    = 1
  max_size    = 9
}

resource "scaleway_k8s_pool" "edited" {
  name        = "edited"
  cluster_id  = "fr-par/c1"
  node_type   = "DEV1-M"
  size        = 1
  autoscaling = true
  min_size    = 1
  max_size    = 9
}

resource "scaleway_k8s_pool" "fixed" {
  name       = "fixed"
  cluster_id = "fr-par/c1"
  node_type  = "DEV1-M"
  size       = 3
}

resource "scaleway_k8s_pool" "fresh" {
  name       = "fresh"
  cluster_id = "fr-par/c1"
  node_type  = "DEV1-M"
  size       = 3
}
