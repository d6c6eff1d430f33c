apiVersion: eks.aws.upbound.io/v1beta2
kind: NodeGroup
metadata: {name: web}
spec:
  forProvider:
    scalingConfig: {minSize: 3, maxSize: 3, desiredSize: 3}
    taint: [{key: lane, effect: NO_EXECUTE}]
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata: {name: jobs}
spec:
  scalingConfig: {minSize: 3, maxSize: 3, desiredSize: 3}
  taints: [{key: lane, effect: NO_EXECUTE}]
---
apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata: {name: apps}
spec:
  nodeCount: 3
  nodeConfig:
    taint: [{key: lane, value: a, effect: NO_EXECUTE}]
