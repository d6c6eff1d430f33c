apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: lab}
nodeGroups:
  - name: batch
    minSize: 0
    maxSize: 6
    iam: {withAddonPolicies: {autoScaler: true}}
    labels: {lane: batch}
