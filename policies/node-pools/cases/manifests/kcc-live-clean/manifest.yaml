apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata:
  name: merged
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"autoscaling":{"minNodeCount":1,"maxNodeCount":9}}}'
  resourceVersion: '7'
spec:
  location: europe-west1
  clusterRef:
    name: heron
  nodeCount: 5
  initialNodeCount: 1
  autoscaling:
    minNodeCount: 1
    maxNodeCount: 9
---
apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata:
  name: server-side
  managedFields:
    - manager: kubectl
      operation: Apply
  resourceVersion: '7'
spec:
  location: europe-west1
  clusterRef:
    name: heron
  nodeCount: 5
  autoscaling:
    minNodeCount: 1
    maxNodeCount: 9
