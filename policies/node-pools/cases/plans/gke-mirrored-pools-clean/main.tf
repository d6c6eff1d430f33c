resource "google_container_cluster" "heron" {
  name                     = "heron"
  location                 = "europe-west1-b"
  deletion_protection      = false
  initial_node_count       = 1
  remove_default_node_pool = true
  resource_labels          = { team = "b" }

  lifecycle {
    ignore_changes = [node_pool]
  }
}

resource "google_container_node_pool" "web" {
  name               = "web"
  cluster            = "heron"
  location           = "europe-west1-b"
  initial_node_count = 1

  autoscaling {
    min_node_count = 1
    max_node_count = 9
  }

  lifecycle {
    ignore_changes = [initial_node_count]
  }
}
