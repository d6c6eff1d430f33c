apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: wren}
managedNodeGroups:
- {name: web, instanceType: m6i.large, minSize: 2, maxSize: 6, desiredCapacity: 3}
- {name: jobs, instanceType: m6i.large, minSize: 2, maxSize: 6, desiredCapacity: 3}
