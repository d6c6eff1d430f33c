apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: c
spec:
  role: r
  amiSelectorTerms:
  - tags:
      release: v20250101
  subnetSelectorTerms:
  - id: s1
  - id: s2
  securityGroupSelectorTerms:
  - id: g1
  amiFamily: AL2023
