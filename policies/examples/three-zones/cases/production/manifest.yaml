apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: narrow
spec:
  template:
    spec:
      requirements:
        - {key: topology.kubernetes.io/zone, operator: In, values: [eu-west-1a, eu-west-1b]}
---
apiVersion: containerservice.azure.com/v1api20240901
kind: ManagedClustersAgentPool
metadata:
  name: spread
spec:
  count: 3
  availabilityZones: ["1", "2", "3"]
