apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: general}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: standard}
      requirements:
      - key: kubernetes.io/arch
        operator: In
        values: [amd64, arm64]
    metadata:
      labels: {team: video}
