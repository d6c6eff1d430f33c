apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata:
  name: falcon
nodeGroups:
  - name: tiny
    maxSize: 1
  - name: count
    desiredCapacity: 1
managedNodeGroups:
  - name: under
    minSize: 3
    desiredCapacity: 2
  - name: minimum
    minSize: 3
