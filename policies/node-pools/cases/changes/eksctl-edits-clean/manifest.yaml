apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: wren}
managedNodeGroups:
- {name: jobs, instanceType: m6i.large, minSize: 0, maxSize: 6, desiredCapacity: 0}
