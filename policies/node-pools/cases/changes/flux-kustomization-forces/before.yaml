apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: m
  namespace: fleet
spec:
  clusterName: c
  replicas: 6
  template:
    spec:
      clusterName: c
      version: v1.32.1
      bootstrap:
        configRef:
          apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
          kind: KubeadmConfigTemplate
          name: b
      infrastructureRef:
        apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
        kind: AWSMachineTemplate
        name: t
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: k
  namespace: flux-system
spec:
  path: ./pools
  prune: false
  force: true
