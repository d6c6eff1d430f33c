apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: parked
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: base}
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [amd64]}
  limits: {cpu: 0}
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
  replicas: 4
  limits: {nodes: 5}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: calm
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: base}
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [amd64]}
  disruption:
    consolidationPolicy: WhenEmpty
    budgets: [{nodes: "1", reasons: [Drifted]}]
