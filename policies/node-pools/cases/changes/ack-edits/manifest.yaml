apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata: {name: retyped}
spec:
  name: retyped
  clusterName: wren
  version: '1.33'
  subnets: [subnet-a, subnet-b]
  instanceTypes: [m7i.large]
  scalingConfig: {minSize: 4, maxSize: 4, desiredSize: 4}
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata: {name: spot}
spec:
  name: spot
  clusterName: wren
  version: '1.33'
  subnets: [subnet-a, subnet-b]
  instanceTypes: [m6i.large]
  scalingConfig: {minSize: 4, maxSize: 4, desiredSize: 4}
  capacityType: SPOT
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: forced
  annotations: {eks.services.k8s.aws/force-update-version: 'true'}
spec:
  name: forced
  clusterName: wren
  version: '1.34'
  subnets: [subnet-a, subnet-b]
  instanceTypes: [m6i.large]
  scalingConfig: {minSize: 4, maxSize: 4, desiredSize: 4}
