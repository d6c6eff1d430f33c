apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: web
spec:
  template:
    spec:
      nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: base}
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [amd64]}
---
apiVersion: eks.amazonaws.com/v1
kind: NodeClass
metadata:
  name: base
spec:
  role: nodes
  tags: {team: blue}
