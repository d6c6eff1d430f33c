apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata: {name: web}
spec:
  clusterRef: {name: wren}
  location: europe-west1
  nodeCount: 2
  nodeLocations: [europe-west1-c, europe-west1-b]
  nodeConfig: {machineType: e2-standard-4, spot: false, imageType: UBUNTU_CONTAINERD}
