resource "google_container_node_pool" "renamed" {
  name     = "apps"
  cluster  = "projects/lantern-demo/locations/europe-west1-b/clusters/heron"
  location = "europe-west1-b"

  autoscaling {
    min_node_count = 1
    max_node_count = 9
  }
}

resource "google_container_node_pool" "batch_elsewhere" {
  name     = "batch"
  cluster  = "egret"
  location = "europe-west1-b"

  autoscaling {
    min_node_count = 1
    max_node_count = 9
  }
}
