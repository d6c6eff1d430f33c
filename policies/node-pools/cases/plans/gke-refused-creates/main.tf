resource "google_container_node_pool" "both_counts" {
  name               = "both-counts"
  cluster            = "heron"
  location           = "europe-west1-b"
  node_count         = 2
  initial_node_count = 1

  lifecycle {
    ignore_changes = [initial_node_count]
  }
}

resource "google_container_node_pool" "both_limits" {
  name     = "both-limits"
  cluster  = "heron"
  location = "europe-west1"

  autoscaling {
    min_node_count       = 1
    total_max_node_count = 9
  }
}

resource "google_container_node_pool" "inverted" {
  name       = "inverted"
  cluster    = "heron"
  location   = "europe-west1"
  node_count = 2

  autoscaling {
    total_min_node_count = 9
    total_max_node_count = 6
  }
}
