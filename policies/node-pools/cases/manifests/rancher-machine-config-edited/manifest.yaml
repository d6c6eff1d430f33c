apiVersion: provisioning.cattle.io/v1
kind: Cluster
metadata:
  name: lab
spec:
  rkeConfig:
    machinePools:
      - {name: a, quantity: 3, workerRole: true, machineConfigRef: {kind: Amazonec2Config, name: a}}
---
apiVersion: rke-machine-config.cattle.io/v1
kind: Amazonec2Config
metadata:
  name: a
instanceType: m7i.large
