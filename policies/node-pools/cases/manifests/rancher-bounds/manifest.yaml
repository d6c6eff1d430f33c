apiVersion: provisioning.cattle.io/v1
kind: Cluster
metadata:
  name: lab
spec:
  rkeConfig:
    machinePools:
      - {name: a, workerRole: true, autoscalingMinSize: 1}
      - {name: b, controlPlaneRole: true, autoscalingMinSize: 0, autoscalingMaxSize: 3}
