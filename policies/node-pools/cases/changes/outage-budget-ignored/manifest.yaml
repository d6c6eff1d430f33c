apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata: {name: web}
spec:
  name: web
  clusterName: tidal
  scalingConfig: {minSize: 1, maxSize: 1, desiredSize: 1}
