resource "google_container_node_pool" "fixed_now" {
  name       = "fixed-now"
  cluster    = "heron"
  location   = "europe-west1"
  node_count = 2
}

resource "google_container_node_pool" "upgraded" {
  name     = "upgraded"
  cluster  = "heron"
  location = "europe-west1-b"
  version  = "1.32.9-gke.1000"

  autoscaling {
    min_node_count = 1
    max_node_count = 9
  }
}

resource "google_container_node_pool" "retyped" {
  name     = "retyped"
  cluster  = "heron"
  location = "europe-west1-b"

  autoscaling {
    min_node_count = 1
    max_node_count = 9
  }

  node_config {
    machine_type = "e2-standard-8"
  }
}

resource "google_container_node_pool" "raised" {
  name     = "raised"
  cluster  = "heron"
  location = "europe-west1"

  autoscaling {
    total_min_node_count = 9
    total_max_node_count = 30
  }
}

resource "google_container_node_pool" "deaf" {
  name     = "deaf"
  cluster  = "heron"
  location = "europe-west1-b"

  autoscaling {
    min_node_count = 1
    max_node_count = 9
  }

  lifecycle {
    ignore_changes = [autoscaling]
  }
}
