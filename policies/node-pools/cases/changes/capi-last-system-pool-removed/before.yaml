apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AzureManagedMachinePool
metadata:
  name: t
  namespace: fleet
  labels:
    cluster.x-k8s.io/cluster-name: c
spec:
  mode: System
  sku: a
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachinePool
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
        kind: AzureManagedMachinePool
        name: t
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AzureManagedMachinePool
metadata:
  name: u
  namespace: fleet
  labels:
    cluster.x-k8s.io/cluster-name: c
spec:
  mode: User
  sku: a
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachinePool
metadata:
  name: u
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
        kind: AzureManagedMachinePool
        name: u
