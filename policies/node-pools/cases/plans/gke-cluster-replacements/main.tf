resource "google_container_cluster" "heron" {
  name                     = "heron"
  location                 = "europe-west1-b"
  deletion_protection      = false
  initial_node_count       = 2
  remove_default_node_pool = true
}

resource "google_container_node_pool" "web" {
  name     = "web"
  cluster  = google_container_cluster.heron.id
  location = "europe-west1-b"

  autoscaling {
    min_node_count = 1
    max_node_count = 9
  }
}

resource "google_container_cluster" "egret" {
  name                = "egret"
  location            = "europe-west1-b"
  deletion_protection = false

  node_pool {
    name       = "web"
    node_count = 2

    autoscaling {
      min_node_count = 1
      max_node_count = 9
    }
  }

  node_pool {
    name       = "api"
    node_count = 1
  }
}
