apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata: {name: next}
spec:
  name: next
  clusterName: tidal
  scalingConfig: {minSize: 2, maxSize: 2, desiredSize: 2}
  instanceTypes: [m6i.large, m6i.4xlarge]
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata: {name: web}
spec:
  name: web
  clusterName: tidal
  scalingConfig: {minSize: 1, maxSize: 1, desiredSize: 1}
  instanceTypes: [m6i.large]
