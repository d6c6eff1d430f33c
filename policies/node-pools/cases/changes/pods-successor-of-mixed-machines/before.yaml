apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata: {name: batch}
spec:
  name: batch
  clusterName: tidal
  scalingConfig: {minSize: 1, maxSize: 1, desiredSize: 1}
  instanceTypes: [m6i.xlarge]
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata: {name: web}
spec:
  name: web
  clusterName: tidal
  scalingConfig: {minSize: 1, maxSize: 1, desiredSize: 1}
  instanceTypes: [m6i.large]
