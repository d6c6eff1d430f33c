apiVersion: containerservice.azure.com/v1api20240901
kind: ManagedClustersAgentPool
metadata:
  name: pinned
spec:
  enableAutoScaling: true
  minCount: 1
  maxCount: 9
  count: 2
---
apiVersion: containerservice.azure.com/v1api20240901
kind: ManagedCluster
metadata:
  name: otter
spec:
  agentPoolProfiles:
    - name: inverted
      enableAutoScaling: true
      minCount: 5
      maxCount: 3
    - name: inert
      enableAutoScaling: false
      minCount: 1
      maxCount: 9
      count: 2
