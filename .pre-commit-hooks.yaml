- id: poolguard
  name: poolguard
  description: Check Terraform source and Kubernetes manifests for node pools that fight their autoscaler
  entry: poolguard check --skip-unrelated
  language: rust
  files: (?i)\.(ya?ml|json|tf|tofu|tfvars)$
  require_serial: true
