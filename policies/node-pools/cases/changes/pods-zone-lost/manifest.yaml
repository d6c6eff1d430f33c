apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata: {name: web}
spec:
  clusterRef: {name: heath}
  location: europe-west1
  nodeCount: 1
  nodeLocations: [europe-west1-b]
