apiVersion: containerservice.azure.upbound.io/v1beta2
kind: KubernetesClusterNodePool
metadata:
  name: a
spec:
  forProvider:
    nodeCount: 3
    vmSize: a
    osSku: Ubuntu
    upgradeSettings:
      maxSurge: '1'
      drainTimeoutInMinutes: 30
      undrainableNodeBehavior: Cordon
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: az
spec:
  package: xpkg.upbound.io/upbound/provider-azure-containerservice:v1.11.0
