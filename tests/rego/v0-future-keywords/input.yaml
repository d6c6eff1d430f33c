apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: janitor}
rules:
  - {resources: [pods, jobs], verbs: [get, delete]}
  - {resources: [events], verbs: ["*"]}
