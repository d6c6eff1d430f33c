apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: web
  namespace: karpenter
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: base}
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [amd64]}
