apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: grown
  annotations:
    eks.services.k8s.aws/desired-size-managed-by: external-autoscaler
spec:
  name: grown
  clusterName: falcon
  scalingConfig:
    desiredSize: 2
    minSize: 1
    maxSize: 9
status:
  desiredSize: 6
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: fixed
spec:
  name: fixed
  clusterName: falcon
  scalingConfig:
    desiredSize: 3
    minSize: 3
    maxSize: 3
