resource "opentelekomcloud_cce_node_pool_v3" "web" {
  name               = "web"
  initial_node_count = 3
}

resource "tfe_agent_pool" "other" {
  name = "other"
}

resource "google_cloudbuild_worker_pool" "other" {
  name = "other"
}

resource "google_cloud_run_v2_worker_pool" "other" {
  name = "other"
}

resource "google_storage_transfer_agent_pool" "other" {
  name = "other"
}

resource "google_compute_node_group" "other" {
  name = "other"
}

resource "ibm_container_worker_pool_zone_attachment" "other" {
  name = "other"
}
