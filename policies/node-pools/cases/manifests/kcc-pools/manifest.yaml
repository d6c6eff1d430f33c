apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata:
  name: applied
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"nodeCount":2}}'
  resourceVersion: '7'
spec:
  location: europe-west1
  clusterRef:
    name: heron
  nodeCount: 2
  autoscaling:
    minNodeCount: 1
    maxNodeCount: 9
---
apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata:
  name: initial
spec:
  location: europe-west1
  clusterRef:
    name: heron
  initialNodeCount: 1
  autoscaling:
    minNodeCount: 1
    maxNodeCount: 9
---
apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata:
  name: inverted
spec:
  location: europe-west1
  clusterRef:
    name: heron
  nodeCount: 2
  autoscaling:
    minNodeCount: 5
    maxNodeCount: 3
