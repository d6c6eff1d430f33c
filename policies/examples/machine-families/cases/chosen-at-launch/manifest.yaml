apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: listed
spec:
  template:
    spec:
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: [m6i, p4d]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: open
spec:
  template:
    spec:
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [amd64]}
