apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: frozen
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: base}
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [amd64]}
  disruption:
    budgets: [{nodes: "0"}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: static
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: base}
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [amd64]}
  replicas: 3
