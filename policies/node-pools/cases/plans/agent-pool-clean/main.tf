resource "tfe_agent_pool" "ci" {
  name         = "ci"
  organization = "example"
}
