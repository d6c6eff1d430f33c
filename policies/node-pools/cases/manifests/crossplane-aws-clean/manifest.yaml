apiVersion: eks.aws.upbound.io/v1beta2
kind: NodeGroup
metadata:
  name: grown
spec:
  initProvider:
    scalingConfig:
      desiredSize: 2
  forProvider:
    scalingConfig:
      minSize: 1
      maxSize: 9
status:
  atProvider:
    scalingConfig:
      desiredSize: 6
      minSize: 1
      maxSize: 9
---
apiVersion: autoscaling.aws.m.upbound.io/v1beta1
kind: AutoscalingGroup
metadata:
  name: untagged
spec:
  forProvider:
    desiredCapacity: 2
    minSize: 1
    maxSize: 9
---
apiVersion: autoscaling.aws.m.upbound.io/v1beta1
kind: AutoscalingGroup
metadata:
  name: tagged
spec:
  managementPolicies:
    - Observe
    - Create
    - Update
    - Delete
  initProvider:
    desiredCapacity: 2
  forProvider:
    minSize: 1
    maxSize: 9
    tag:
      - key: k8s.io/cluster-autoscaler/enabled
        value: 'true'
        propagateAtLaunch: false
