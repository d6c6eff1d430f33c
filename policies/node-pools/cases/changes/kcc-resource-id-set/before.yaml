apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata:
  name: k
  namespace: fleet
spec:
  clusterRef:
    name: c
  location: us-a
  nodeCount: 3
  nodeConfig:
    machineType: a
    imageType: a
    labels:
      a: b
