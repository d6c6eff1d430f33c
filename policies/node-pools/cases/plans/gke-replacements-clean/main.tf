resource "google_container_node_pool" "successor" {
  name     = "successor"
  cluster  = "heron"
  location = "europe-west1-b"

  autoscaling {
    min_node_count = 0
    max_node_count = 9
  }
}

resource "google_container_node_pool" "idle" {
  name     = "idle"
  cluster  = "heron"
  location = "europe-west1-b"

  autoscaling {
    min_node_count = 0
    max_node_count = 9
  }

  node_config {
    spot = true
  }
}

resource "google_container_node_pool" "regional" {
  cluster            = "heron"
  location           = "europe-west1"
  name_prefix        = "web-"
  initial_node_count = 4

  autoscaling {
    min_node_count = 1
    max_node_count = 9
  }

  node_config {
    spot = true
  }

  lifecycle {
    create_before_destroy = true
    ignore_changes        = [initial_node_count]
  }
}
