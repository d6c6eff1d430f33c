apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata: {name: web}
spec:
  name: web
  clusterName: wren
  version: '1.34'
  subnets: [subnet-b, subnet-a]
  instanceTypes: [m6i.large]
  scalingConfig: {minSize: 4, maxSize: 4, desiredSize: 4}
  capacityType: ON_DEMAND
