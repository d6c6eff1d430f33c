apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata:
  name: web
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
