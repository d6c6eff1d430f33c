apiVersion: provisioning.cattle.io/v1
kind: Cluster
metadata:
  name: lab
spec:
  rkeConfig:
    machinePools:
      - {name: b, quantity: 9, workerRole: true}
      - {name: a, quantity: 3, workerRole: true}
