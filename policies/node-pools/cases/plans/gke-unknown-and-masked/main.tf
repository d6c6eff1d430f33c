resource "terraform_data" "later" {
  input = { size = 3, limits = [9] }
}

variable "secret" {
  default   = { size = 2, limits = [9] }
  sensitive = true
}

resource "google_container_node_pool" "unknown_max" {
  name       = "unknown-max"
  cluster    = "heron"
  location   = "europe-west1-b"
  node_count = 2

  autoscaling {
    min_node_count = 1
    max_node_count = terraform_data.later.output.size
  }
}

resource "google_container_node_pool" "unknown_block" {
  name       = "unknown-block"
  cluster    = "heron"
  location   = "europe-west1-b"
  node_count = 2

  dynamic "autoscaling" {
    for_each = terraform_data.later.output.limits

    content {
      min_node_count = 1
      max_node_count = autoscaling.value
    }
  }
}

resource "google_container_node_pool" "masked_block" {
  name       = "masked-block"
  cluster    = "heron"
  location   = "europe-west1-b"
  node_count = 2

  dynamic "autoscaling" {
    for_each = var.secret.limits

    content {
      min_node_count = 1
      max_node_count = autoscaling.value
    }
  }
}

resource "google_container_node_pool" "masked_count" {
  name       = "masked-count"
  cluster    = "heron"
  location   = "europe-west1-b"
  node_count = var.secret.size

  autoscaling {
    min_node_count = 1
    max_node_count = 9
  }
}

resource "google_container_node_pool" "unknown_count" {
  name       = "unknown-count"
  cluster    = "heron"
  location   = "europe-west1-b"
  node_count = terraform_data.later.output.size

  autoscaling {
    min_node_count = 1
    max_node_count = 9
  }
}

resource "google_container_node_pool" "masked_start" {
  name               = "masked-start"
  cluster            = "heron"
  location           = "europe-west1-b"
  initial_node_count = var.secret.size

  autoscaling {
    min_node_count = 1
    max_node_count = 9
  }

  node_config {
    spot = true
  }
}
