apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: api
spec:
  clusterName: east
  scalingConfig: {minSize: 1, maxSize: 40}
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: web
spec:
  clusterName: east
  scalingConfig: {minSize: 1, maxSize: 40}
