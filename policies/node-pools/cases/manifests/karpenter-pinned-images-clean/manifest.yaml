apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: id
spec:
  role: nodes
  amiSelectorTerms:
    - id: ami-01
  subnetSelectorTerms: [{id: subnet-01}]
  securityGroupSelectorTerms: [{id: sg-01}]
  amiFamily: AL2023
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: named
spec:
  role: nodes
  amiSelectorTerms:
    - name: nodes-20250915
  subnetSelectorTerms: [{id: subnet-01}]
  securityGroupSelectorTerms: [{id: sg-01}]
  amiFamily: AL2023
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: windows
spec:
  role: nodes
  amiSelectorTerms:
    - alias: windows2022@latest
  subnetSelectorTerms: [{id: subnet-01}]
  securityGroupSelectorTerms: [{id: sg-01}]
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: old
spec:
  amiFamily: Windows2022
