apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata: {name: narrowed}
spec:
  clusterRef: {name: wren}
  location: europe-west1
  nodeCount: 2
  nodeLocations: [europe-west1-b, europe-west1-c]
  nodeConfig: {machineType: e2-standard-4}
---
apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata: {name: removed}
spec:
  clusterRef: {name: wren}
  location: europe-west1
  nodeCount: 2
  nodeLocations: [europe-west1-b, europe-west1-c]
  nodeConfig: {machineType: e2-standard-4}
