apiVersion: container.gcp.upbound.io/v1beta1
kind: NodePool
metadata:
  name: current
spec:
  forProvider:
    initialNodeCount: 1
    autoscaling:
      - minNodeCount: 1
        maxNodeCount: 9
---
apiVersion: container.gcp.upbound.io/v1beta2
kind: NodePool
metadata:
  name: paused
  annotations:
    crossplane.io/paused: 'true'
spec:
  forProvider:
    nodeCount: 2
    autoscaling:
      minNodeCount: 1
      maxNodeCount: 9
status:
  atProvider:
    nodeCount: 6
    autoscaling:
      minNodeCount: 1
      maxNodeCount: 9
---
apiVersion: container.gcp.upbound.io/v1beta2
kind: NodePool
metadata:
  name: unmanaged
spec:
  managementPolicies: []
  forProvider:
    nodeCount: 2
    autoscaling:
      minNodeCount: 5
      maxNodeCount: 3
---
apiVersion: container.gcp.upbound.io/v1beta2
kind: NodePool
metadata:
  name: upgraded
spec:
  initProvider:
    version: '1.32'
  forProvider:
    autoscaling:
      minNodeCount: 1
      maxNodeCount: 9
status:
  atProvider:
    nodeCount: 4
    autoscaling:
      minNodeCount: 1
      maxNodeCount: 9
    version: 1.33.5-gke.1201000
---
apiVersion: containeraws.gcp.upbound.io/v1beta2
kind: NodePool
metadata:
  name: attached
spec:
  forProvider:
    autoscaling:
      minNodeCount: 1
      maxNodeCount: 9
