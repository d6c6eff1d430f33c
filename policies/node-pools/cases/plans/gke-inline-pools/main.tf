resource "google_container_cluster" "heron" {
  name                = "heron"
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
    node_count = 2

    autoscaling {
      min_node_count = 1
      max_node_count = 9
    }
  }

  node_pool {
    name       = "jobs"
    node_count = 2

    autoscaling {
      min_node_count = 1
      max_node_count = 9
    }
  }

  lifecycle {
    ignore_changes = [node_pool[2].node_count]
  }
}

resource "google_container_cluster" "egret" {
  name                = "egret"
  location            = "europe-west1-b"
  deletion_protection = false

  dynamic "node_pool" {
    for_each = ["web"]

    content {
      name               = node_pool.value
      initial_node_count = 2
    }
  }
}
