apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: typo
  annotations:
    eks.services.k8s.aws/desired-size-managed-by: external_autoscaler
spec:
  name: typo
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
  name: raised
  annotations:
    eks.services.k8s.aws/desired-size-managed-by: external-autoscaler
spec:
  name: raised
  clusterName: falcon
  scalingConfig:
    desiredSize: 4
    minSize: 4
    maxSize: 9
status:
  desiredSize: 2
