apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata:
  name: a
  namespace: clusters
spec:
  clusterName: lab
  arch: amd64
  replicas: 3
  platform:
    type: AWS
    aws: {instanceType: m6i.large, resourceTags: [{key: team, value: blue}]}
