resource "ionoscloud_k8s_node_pool" "under" {
  name           = "under"
  k8s_cluster_id = "c1"
  datacenter_id  = "d1"
  k8s_version    = "1.33.3"
  node_count     = 3

  auto_scaling {
    min_node_count = 3
    max_node_count = 9
  }

  lifecycle {
    ignore_changes = [node_count]
  }
}

resource "ionoscloud_k8s_node_pool" "capped" {
  name           = "capped"
  k8s_cluster_id = "c1"
  datacenter_id  = "d1"
  k8s_version    = "1.33.3"
  node_count     = 2

  auto_scaling {
    min_node_count = 1
    max_node_count = 4
  }

  lifecycle {
    ignore_changes = [node_count]
  }
}

resource "ionoscloud_k8s_node_pool" "zero" {
  name           = "zero"
  k8s_cluster_id = "c1"
  datacenter_id  = "d1"
  k8s_version    = "1.33.3"
  node_count     = 1

  auto_scaling {
    min_node_count = 0
    max_node_count = 4
  }
}

resource "ionoscloud_k8s_node_pool" "small" {
  name           = "small"
  k8s_cluster_id = "c1"
  datacenter_id  = "d1"
  k8s_version    = "1.33.3"
  node_count     = 1

  auto_scaling {
    min_node_count = 2
    max_node_count = 4
  }

  lifecycle {
    ignore_changes = [node_count]
  }
}
