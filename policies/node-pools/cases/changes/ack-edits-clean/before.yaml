apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata: {name: web}
spec:
  name: web
  clusterName: wren
  version: '1.33'
  subnets: [subnet-a, subnet-b]
  instanceTypes: [m6i.large]
  scalingConfig: {minSize: 4, maxSize: 4, desiredSize: 4}
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: kept
  annotations: {services.k8s.aws/deletion-policy: retain}
spec:
  name: kept
  clusterName: wren
  version: '1.33'
  subnets: [subnet-a, subnet-b]
  instanceTypes: [m6i.large]
  scalingConfig: {minSize: 4, maxSize: 4, desiredSize: 4}
