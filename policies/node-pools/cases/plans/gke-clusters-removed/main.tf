resource "google_container_cluster" "heron" {
  name                = "heron"
  location            = "europe-west1-b"
  deletion_protection = false

  node_pool {
    name       = "web"
    node_count = 3
  }
}
