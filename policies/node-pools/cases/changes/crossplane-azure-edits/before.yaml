apiVersion: containerservice.azure.upbound.io/v1beta2
kind: KubernetesClusterNodePool
metadata: {name: rotated}
spec:
  forProvider: {nodeCount: 3, vmSize: Standard_D2s_v5, temporaryNameForRotation: tmp}
---
apiVersion: containerservice.azure.upbound.io/v1beta2
kind: KubernetesClusterNodePool
metadata: {name: unnamed}
spec:
  forProvider: {nodeCount: 3, vmSize: Standard_D2s_v5}
---
apiVersion: containerservice.azure.upbound.io/v1beta2
kind: KubernetesClusterNodePool
metadata: {name: spot}
spec:
  forProvider: {nodeCount: 3, vmSize: Standard_D2s_v5}
