module "gke" {
  source  = "terraform-google-modules/kubernetes-engine/google"
  version = "44.2.0"
  pools   = { web = {}, fresh = {}, fixed = { node_count = 2 } }
}
