apiVersion: containerservice.azure.com/v1api20240901
kind: ManagedClustersAgentPool
metadata: {name: resized}
spec:
  owner: {name: wren}
  count: 3
  vmSize: Standard_D4s_v5
  orchestratorVersion: 1.33.2
---
apiVersion: containerservice.azure.com/v1api20240901
kind: ManagedClustersAgentPool
metadata: {name: parked}
spec:
  owner: {name: wren}
  count: 0
  vmSize: Standard_D2s_v5
  orchestratorVersion: 1.33.2
