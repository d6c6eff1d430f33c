resource "linode_lke_cluster" "main" {
  label       = "main"
  region      = "nl-ams"
  k8s_version = "1.33"

  pool {
    type  = "g6-standard-2"
    count = 2

    autoscaler {
      min = 1
      max = 9
    }
  }

  pool {
    type  = "g6-standard-4"
    count = 3
  }
}

resource "linode_lke_node_pool" "pinned" {
  label      = "pinned"
  cluster_id = 7
  type       = "g6-standard-2"
  node_count = 2

  autoscaler {
    min = 1
    max = 9
  }
}

resource "linode_lke_cluster" "moving" {
  label       = "moving"
  region      = "nl-ams"
  k8s_version = "1.33"

  pool {
    type  = "g6-standard-2"
    count = 3
  }
}

resource "linode_lke_node_pool" "taken" {
  label      = "taken"
  cluster_id = 8
  type       = "g6-standard-2"
  node_count = 2

  autoscaler {
    min = 1
    max = 9
  }
}
