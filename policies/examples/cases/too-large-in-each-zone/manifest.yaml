apiVersion: container.gcp.m.upbound.io/v1beta1
kind: NodePool
metadata:
  name: workers
  namespace: prod
spec:
  forProvider:
    location: europe-west1
    autoscaling:
      minNodeCount: 1
      maxNodeCount: 60
