resource "ovh_cloud_project_kube_nodepool" "reverted" {
  name          = "reverted"
  service_name  = "s1"
  kube_id       = "c1"
  flavor_name   = "b3-8"
  autoscale     = true
  min_nodes     = 1
  max_nodes     = 9
  desired_nodes = 2
}

resource "ovh_cloud_project_kube_nodepool" "raised" {
  name         = "raised"
  service_name = "s1"
  kube_id      = "c1"
  flavor_name  = "b3-8"
  autoscale    = true
  min_nodes    = 4
  max_nodes    = 9
}

resource "ovh_cloud_project_kube_nodepool" "capped" {
  name         = "capped"
  service_name = "s1"
  kube_id      = "c1"
  flavor_name  = "b3-8"
  autoscale    = true
  min_nodes    = 1
  max_nodes    = 4
}

resource "ovh_cloud_project_kube_nodepool" "inert" {
  name          = "inert"
  service_name  = "s1"
  kube_id       = "c1"
  flavor_name   = "b3-8"
  desired_nodes = 2
  min_nodes     = 1
  max_nodes     = 5
}
