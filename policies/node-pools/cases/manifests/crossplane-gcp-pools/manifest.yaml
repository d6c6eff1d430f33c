apiVersion: container.gcp.upbound.io/v1beta1
kind: NodePool
metadata:
  name: pinned
spec:
  forProvider:
    nodeCount: 2
    autoscaling:
      - minNodeCount: 1
        maxNodeCount: 9
---
apiVersion: container.gcp.upbound.io/v1beta2
kind: NodePool
metadata:
  name: open
spec:
  forProvider:
    initialNodeCount: 1
    autoscaling:
      minNodeCount: 1
      maxNodeCount: 9
---
apiVersion: container.gcp.upbound.io/v1beta1
kind: NodePool
metadata:
  name: copied
spec:
  managementPolicies:
    - Observe
    - Create
    - LateInitialize
  forProvider:
    autoscaling:
      - minNodeCount: 1
        maxNodeCount: 9
---
apiVersion: container.gcp.upbound.io/v1beta2
kind: NodePool
metadata:
  name: mixed
spec:
  managementPolicies:
    - Observe
    - Create
    - Update
    - Delete
  forProvider:
    autoscaling:
      minNodeCount: 1
      totalMaxNodeCount: 9
---
apiVersion: container.gcp.upbound.io/v1beta2
kind: NodePool
metadata:
  name: capped
spec:
  managementPolicies:
    - Observe
    - Create
    - Update
    - Delete
  forProvider:
    autoscaling:
      totalMinNodeCount: 1
      totalMaxNodeCount: 6
status:
  atProvider:
    nodeCount: 4
    nodeLocations:
      - europe-west1-b
      - europe-west1-c
    autoscaling:
      totalMinNodeCount: 1
      totalMaxNodeCount: 12
---
apiVersion: container.gcp.upbound.io/v1beta2
kind: NodePool
metadata:
  name: respelled
spec:
  forProvider:
    version: '1.33'
    nodeCount: 2
    nodeConfig:
      imageType: cos_containerd
      diskSizeGb: 50
status:
  atProvider:
    nodeCount: 2
    version: 1.33.5-gke.1201000
    nodeConfig:
      imageType: COS_CONTAINERD
---
apiVersion: container.gcp.upbound.io/v1beta2
kind: NodePool
metadata:
  name: behind
spec:
  forProvider:
    version: '1.32'
    nodeCount: 2
status:
  atProvider:
    nodeCount: 2
    version: 1.33.5-gke.1201000
