apiVersion: container.gcp.upbound.io/v1beta1
kind: NodePool
metadata: {name: reshaped}
spec:
  forProvider:
    nodeCount: 2
    nodeConfig:
    - machineType: e2-standard-4
      oauthScopes: [a, b]
---
apiVersion: containerservice.azure.upbound.io/v1beta2
kind: KubernetesClusterNodePool
metadata: {name: spelled}
spec:
  forProvider: {nodeCount: 3, vmSize: Standard_D2s_v5}
---
apiVersion: eks.aws.upbound.io/v1beta2
kind: NodeGroup
metadata: {name: started}
spec:
  forProvider:
    scalingConfig: {minSize: 1, maxSize: 9}
  initProvider:
    instanceTypes: [m6i.large]
    version: '1.33'
    scalingConfig: {desiredSize: 3}
---
apiVersion: containerservice.azure.upbound.io/v1beta2
kind: KubernetesClusterNodePool
metadata: {name: observed}
spec:
  forProvider: {nodeCount: 3, vmSize: Standard_D2s_v5}
  managementPolicies: [Observe]
