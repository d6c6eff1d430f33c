resource "google_container_node_pool" "zero_initial" {
  name               = "zero-initial"
  cluster            = "heron"
  location           = "europe-west1-b"
  node_count         = 2
  initial_node_count = 0

  lifecycle {
    ignore_changes = [initial_node_count]
  }
}

resource "google_container_node_pool" "zero_per_zone" {
  name               = "zero-per-zone"
  cluster            = "heron"
  location           = "europe-west1"
  initial_node_count = 1

  autoscaling {
    min_node_count       = 0
    total_max_node_count = 9
  }

  lifecycle {
    ignore_changes = [initial_node_count]
  }
}

resource "google_container_node_pool" "equal" {
  name       = "equal"
  cluster    = "heron"
  location   = "europe-west1-b"
  node_count = 2

  autoscaling {
    min_node_count = 2
    max_node_count = 2
  }
}
