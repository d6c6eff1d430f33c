apiVersion: containerservice.azure.com/v1api20240901
kind: ManagedClustersAgentPool
metadata: {name: web}
spec:
  owner: {name: wren}
  count: 3
  vmSize: Standard_D2s_v5
  orchestratorVersion: 1.33.2
---
apiVersion: containerservice.azure.com/v1api20240901
kind: ManagedClustersAgentPool
metadata:
  name: skipped
  annotations: {serviceoperator.azure.com/reconcile-policy: skip}
spec:
  owner: {name: wren}
  count: 3
  vmSize: Standard_D2s_v5
  orchestratorVersion: 1.33.2
---
apiVersion: containerservice.azure.com/v1api20240901
kind: ManagedClustersAgentPool
metadata:
  name: kept
  annotations: {serviceoperator.azure.com/reconcile-policy: detach-on-delete}
spec:
  owner: {name: wren}
  count: 3
  vmSize: Standard_D2s_v5
  orchestratorVersion: 1.33.2
