apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: named
spec:
  role: nodes
  amiSelectorTerms:
    - name: nodes-*
  subnetSelectorTerms: [{id: subnet-01}]
  securityGroupSelectorTerms: [{id: sg-01}]
  amiFamily: AL2023
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: parameter
spec:
  role: nodes
  amiSelectorTerms:
    - ssmParameter: /aws/service/eks/optimized-ami/1.33/amazon-linux-2023/x86_64/standard/recommended/image_id
  subnetSelectorTerms: [{id: subnet-01}]
  securityGroupSelectorTerms: [{id: sg-01}]
  amiFamily: AL2023
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: old
spec:
  amiFamily: AL2
