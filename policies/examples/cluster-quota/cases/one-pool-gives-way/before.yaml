apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: old
spec:
  clusterName: east
  scalingConfig: {minSize: 1, maxSize: 60}
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: web
spec:
  clusterName: east
  scalingConfig: {minSize: 1, maxSize: 40}
