variable "pools" {}

resource "google_container_cluster" "primary" {
  name                = "heron"
  location            = "europe-west1-b"
  deletion_protection = false

  node_pool {
    name               = "default-pool"
    initial_node_count = 0
  }

  lifecycle {
    ignore_changes = [node_pool, initial_node_count]
  }
}

resource "google_container_node_pool" "pools" {
  for_each = var.pools

  name               = each.key
  cluster            = google_container_cluster.primary.name
  location           = "europe-west1-b"
  initial_node_count = try(each.value.node_count, null) == null ? try(each.value.min_count, 1) : null
  node_count         = try(each.value.node_count, null)

  dynamic "autoscaling" {
    for_each = can(each.value.node_count) ? [] : [each.value]
    content {
      min_node_count = try(autoscaling.value.min_count, 1)
      max_node_count = 100
    }
  }

  node_config {
    spot = try(each.value.spot, false)
  }

  lifecycle {
    ignore_changes = [initial_node_count]
  }
}
