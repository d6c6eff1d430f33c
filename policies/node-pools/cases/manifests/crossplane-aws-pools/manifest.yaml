apiVersion: eks.aws.upbound.io/v1beta1
kind: NodeGroup
metadata:
  name: both
spec:
  initProvider:
    scalingConfig:
      - desiredSize: 2
  forProvider:
    scalingConfig:
      - desiredSize: 2
        minSize: 1
        maxSize: 9
---
apiVersion: eks.aws.upbound.io/v1beta2
kind: NodeGroup
metadata:
  name: outside
spec:
  forProvider:
    scalingConfig:
      desiredSize: 1
      minSize: 2
      maxSize: 9
---
apiVersion: eks.aws.upbound.io/v1beta2
kind: NodeGroup
metadata:
  name: starts-outside
spec:
  initProvider:
    scalingConfig:
      desiredSize: 1
  forProvider:
    scalingConfig:
      minSize: 2
      maxSize: 9
---
apiVersion: eks.aws.upbound.io/v1beta2
kind: NodeGroup
metadata:
  name: no-room
spec:
  forProvider:
    scalingConfig:
      desiredSize: 1
      minSize: 1
      maxSize: 0
---
apiVersion: eks.aws.upbound.io/v1beta2
kind: NodeGroup
metadata:
  name: raised
spec:
  initProvider:
    scalingConfig:
      desiredSize: 4
  forProvider:
    scalingConfig:
      minSize: 4
      maxSize: 9
status:
  atProvider:
    scalingConfig:
      desiredSize: 2
      minSize: 1
      maxSize: 9
---
apiVersion: eks.aws.upbound.io/v1beta2
kind: NodeGroup
metadata:
  name: floating
spec:
  forProvider:
    scalingConfig:
      desiredSize: 2
      minSize: 2
      maxSize: 2
    launchTemplate:
      name: nodes
      version: $Latest
---
apiVersion: autoscaling.aws.m.upbound.io/v1beta1
kind: AutoscalingGroup
metadata:
  name: reverted
spec:
  forProvider:
    desiredCapacity: 2
    minSize: 1
    maxSize: 9
    tag:
      - key: k8s.io/cluster-autoscaler/enabled
        value: 'true'
        propagateAtLaunch: false
status:
  atProvider:
    desiredCapacity: 6
    minSize: 1
    maxSize: 9
    tag:
      - key: k8s.io/cluster-autoscaler/enabled
        value: 'true'
        propagateAtLaunch: false
