apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: patient}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: standard}
      requirements:
      - key: kubernetes.io/arch
        operator: In
        values: [amd64]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: forceful}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: standard}
      requirements:
      - key: kubernetes.io/arch
        operator: In
        values: [amd64]
      terminationGracePeriod: 1h
