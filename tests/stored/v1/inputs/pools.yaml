apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: baselined
spec:
  scalingConfig: { minSize: 1, maxSize: 4, desiredSize: 2 }
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: waived
spec:
  scalingConfig: { minSize: 1, maxSize: 4, desiredSize: 2 }
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: expired
spec:
  scalingConfig: { minSize: 1, maxSize: 4, desiredSize: 2 }
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: manual
spec:
  scalingConfig: { minSize: 1, maxSize: 4, desiredSize: 2 }
