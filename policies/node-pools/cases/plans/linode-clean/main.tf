resource "linode_lke_cluster" "main" {
  label       = "main"
  region      = "nl-ams"
  k8s_version = "1.33"

  pool {
    type = "g6-standard-2"

    autoscaler {
      min = 1
      max = 9
    }
  }

  pool {
    type  = "g6-standard-2"
    count = 2

    autoscaler {
      min = 1
      max = 9
    }
  }

  lifecycle {
    ignore_changes = [pool[1].count]
  }
}

resource "linode_lke_node_pool" "omitted" {
  label      = "omitted"
  cluster_id = 7
  type       = "g6-standard-2"

  autoscaler {
    min = 1
    max = 9
  }
}

resource "linode_lke_node_pool" "retyped" {
  label      = "retyped"
  cluster_id = 7
  type       = "g6-standard-2"

  autoscaler {
    min = 3
    max = 9
  }

  lifecycle {
    create_before_destroy = true
  }
}
