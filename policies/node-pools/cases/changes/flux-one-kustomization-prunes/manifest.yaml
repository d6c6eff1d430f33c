apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: k
  namespace: flux-system
spec:
  path: ./pools
  prune: false
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: z
  namespace: flux-system
spec:
  path: ./pools
  prune: true
