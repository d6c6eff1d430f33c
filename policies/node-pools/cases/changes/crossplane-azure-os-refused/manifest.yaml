apiVersion: containerservice.azure.upbound.io/v1beta2
kind: KubernetesClusterNodePool
metadata:
  name: a
spec:
  forProvider:
    nodeCount: 3
    vmSize: a
    osSku: Windows2022
    upgradeSettings:
      maxSurge: '1'
      drainTimeoutInMinutes: 30
      undrainableNodeBehavior: Cordon
