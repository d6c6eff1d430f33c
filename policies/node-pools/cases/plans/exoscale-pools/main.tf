resource "exoscale_sks_nodepool" "drifted" {
  name          = "drifted"
  cluster_id    = "c1"
  zone          = "ch-gva-2"
  instance_type = "standard.medium"
  size          = 2
}

resource "exoscale_sks_nodepool" "marked" {
  name          = "marked"
  cluster_id    = "c1"
  zone          = "ch-gva-2"
  instance_type = "standard.medium"
  size          = 2
}

resource "exoscale_sks_nodepool" "shrunk" {
  name          = "shrunk"
  cluster_id    = "c1"
  zone          = "ch-gva-2"
  instance_type = "standard.medium"
  size          = 2
}
