resource "ovh_cloud_project_kube_nodepool" "omitted" {
  name         = "omitted"
  service_name = "s1"
  kube_id      = "c1"
  flavor_name  = "b3-8"
  autoscale    = true
  min_nodes    = 2
  max_nodes    = 6
}

resource "ovh_cloud_project_kube_nodepool" "fresh" {
  name         = "fresh"
  service_name = "s1"
  kube_id      = "c1"
  flavor_name  = "b3-8"
  autoscale    = true
  min_nodes    = 1
  max_nodes    = 9
}

resource "ovh_cloud_project_kube_nodepool" "fixed" {
  name          = "fixed"
  service_name  = "s1"
  kube_id       = "c1"
  flavor_name   = "b3-8"
  desired_nodes = 3
}

resource "ovh_cloud_project_kube_nodepool" "restated" {
  name          = "restated"
  service_name  = "s1"
  kube_id       = "c1"
  flavor_name   = "b3-8"
  desired_nodes = 3
  min_nodes     = 3
  max_nodes     = 3
}
