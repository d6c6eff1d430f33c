resource "google_container_node_pool" "smallest" {
  name       = "smallest"
  cluster    = "heron"
  location   = "europe-west1"
  node_count = 3

  autoscaling {
    total_min_node_count = 7
    total_max_node_count = 30
  }
}

resource "google_container_node_pool" "further" {
  name       = "further"
  cluster    = "heron"
  location   = "europe-west1"
  node_count = 4

  autoscaling {
    total_min_node_count = 7
    total_max_node_count = 30
  }
}
