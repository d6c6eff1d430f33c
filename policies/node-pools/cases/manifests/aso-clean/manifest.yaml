apiVersion: containerservice.azure.com/v1api20240901
kind: ManagedClustersAgentPool
metadata:
  name: scaled
spec:
  enableAutoScaling: true
  minCount: 1
  maxCount: 9
---
apiVersion: containerservice.azure.com/v1api20240901
kind: ManagedCluster
metadata:
  name: otter
spec:
  agentPoolProfiles:
    - name: system
      count: 3
