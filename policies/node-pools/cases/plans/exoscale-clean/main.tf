resource "exoscale_sks_nodepool" "ignored" {
  name          = "ignored"
  cluster_id    = "c1"
  zone          = "ch-gva-2"
  instance_type = "standard.medium"
  size          = 2

  lifecycle {
    ignore_changes = [size]
  }
}

resource "exoscale_sks_nodepool" "manual" {
  name          = "manual"
  cluster_id    = "c1"
  zone          = "ch-gva-2"
  instance_type = "standard.medium"
  size          = 2
}

resource "exoscale_sks_nodepool" "steady" {
  name          = "steady"
  cluster_id    = "c1"
  zone          = "ch-gva-2"
  instance_type = "standard.medium"
  size          = 2
}
