- id: poolguard
  name: poolguard
  description: Check Kubernetes manifests for node pools that fight their autoscaler
  entry: poolguard check --skip-unrelated
  language: rust
  types_or: [yaml, json]
  require_serial: true
