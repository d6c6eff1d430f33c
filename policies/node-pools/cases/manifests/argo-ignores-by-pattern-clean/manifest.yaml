apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: m
  namespace: fleet
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '2'
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '9'
spec:
  clusterName: c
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
  replicas: 3
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: a
  namespace: argocd
spec:
  source:
    path: pools
  destination:
    namespace: fleet
  syncPolicy:
    syncOptions:
    - RespectIgnoreDifferences=true
  ignoreDifferences:
  - group: cluster.x-k8s.io
    kind: Machine*
    jsonPointers:
    - /spec/replicas
