apiVersion: containerservice.azure.upbound.io/v1beta1
kind: KubernetesCluster
metadata:
  name: pinned
spec:
  forProvider:
    defaultNodePool:
      - autoScalingEnabled: true
        minCount: 1
        maxCount: 9
        name: system
        nodeCount: 2
---
apiVersion: containerservice.azure.upbound.io/v1beta2
kind: KubernetesCluster
metadata:
  name: refused
spec:
  forProvider:
    defaultNodePool:
      autoScalingEnabled: true
      minCount: 1
      maxCount: 9
      name: system
      nodeCount: 4
status:
  atProvider:
    defaultNodePool:
      autoScalingEnabled: true
      minCount: 1
      maxCount: 9
      name: system
      nodeCount: 2
---
apiVersion: containerservice.azure.upbound.io/v1beta2
kind: KubernetesClusterNodePool
metadata:
  name: older
spec:
  initProvider:
    enableAutoScaling: true
    minCount: 1
    maxCount: 9
  forProvider:
    vmSize: Standard_D4s_v5
---
apiVersion: containerservice.azure.upbound.io/v1beta2
kind: KubernetesClusterNodePool
metadata:
  name: system
spec:
  forProvider:
    autoScalingEnabled: true
    minCount: 0
    maxCount: 9
    mode: System
