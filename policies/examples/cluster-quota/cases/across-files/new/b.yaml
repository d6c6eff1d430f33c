apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: batch
spec:
  clusterName: east
  scalingConfig: {minSize: 1, maxSize: 40}
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: other
spec:
  clusterName: west
  scalingConfig: {minSize: 1, maxSize: 90}
