apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: web
spec:
  template:
    spec:
      nodeClassRef: {name: base}
      kubelet: {maxPods: 50}
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [amd64]}
  disruption:
    budgets: [{nodes: 100%}]
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: base
spec:
  role: nodes
  amiFamily: AL2023
  subnetSelectorTerms: [{id: subnet-01}]
  securityGroupSelectorTerms: [{id: sg-01}]
