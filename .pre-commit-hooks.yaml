- id: poolguard
  name: poolguard
  description: Check Terraform source and Kubernetes manifests for changes that hurt node pools
  entry: packaging/pre-commit check --skip-unrelated
  language: script
  files: (?i)\.(ya?ml|json|tf|tofu|tfvars)$
  require_serial: true
- id: poolguard-system
  name: poolguard
  description: The same, with the poolguard that is on PATH
  entry: poolguard check --skip-unrelated
  language: system
  files: (?i)\.(ya?ml|json|tf|tofu|tfvars)$
  require_serial: true
