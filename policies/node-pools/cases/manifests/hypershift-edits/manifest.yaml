apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata:
  name: a
  namespace: clusters
spec:
  clusterName: lab
  arch: arm64
  replicas: 3
  platform:
    type: AWS
    aws: {instanceType: m6i.large, resourceTags: [{key: team, value: red}]}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata:
  name: b
  namespace: clusters
spec:
  clusterName: lab
  arch: amd64
  replicas: 3
  platform:
    type: AWS
    aws: {instanceType: m7i.large, resourceTags: [{key: team, value: red}]}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata:
  name: c
  namespace: clusters
spec:
  clusterName: lab
  arch: amd64
  autoScaling: {min: 1, max: 5}
  replicas: 1
  platform:
    type: AWS
    aws: {instanceType: m6i.large, resourceTags: [{key: team, value: red}]}
