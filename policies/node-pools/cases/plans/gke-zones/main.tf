resource "google_container_node_pool" "fewer_zones" {
  cluster        = "heron"
  location       = "europe-west1"
  name_prefix    = "web-"
  node_locations = ["europe-west1-b", "europe-west1-c"]
  node_count     = 3

  node_config {
    spot = true
  }

  lifecycle {
    create_before_destroy = true
  }
}
