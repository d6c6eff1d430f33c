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
    - Force=true
    - Replace=true
  ignoreDifferences:
  - group: cluster.x-k8s.io
    kind: MachineDeployment
    jsonPointers:
    - /spec/replicas
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: z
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
    kind: MachineDeployment
    jsonPointers:
    - /spec/replicas
