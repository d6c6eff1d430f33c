resource "google_container_node_pool" "web" {
  name                      = "web"
  cluster                   = "heron"
  location                  = "europe-west1-b"
  node_locations            = ["europe-west1-b"]
  node_count                = 2
  ignore_node_count_changes = true

  autoscaling {
    min_node_count = 1
    max_node_count = 9
  }
}
