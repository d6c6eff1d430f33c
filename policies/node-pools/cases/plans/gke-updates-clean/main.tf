resource "google_container_node_pool" "fixed_now" {
  name       = "fixed-now"
  cluster    = "heron"
  location   = "europe-west1"
  node_count = 4
}

resource "google_container_node_pool" "short_version" {
  name     = "short-version"
  cluster  = "heron"
  location = "europe-west1-b"
  version  = "1.33"

  autoscaling {
    min_node_count = 1
    max_node_count = 9
  }
}

resource "google_container_node_pool" "lowered" {
  name     = "lowered"
  cluster  = "heron"
  location = "europe-west1"

  autoscaling {
    total_min_node_count = 3
    total_max_node_count = 12
  }
}

resource "google_container_node_pool" "frozen" {
  name       = "frozen"
  cluster    = "heron"
  location   = "europe-west1-b"
  node_count = 3

  lifecycle {
    ignore_changes = all
  }
}
