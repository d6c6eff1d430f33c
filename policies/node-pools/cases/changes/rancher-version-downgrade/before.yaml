apiVersion: provisioning.cattle.io/v1
kind: Cluster
metadata:
  name: r
  namespace: fleet
spec:
  kubernetesVersion: v1.32.1+rke2r1
  rkeConfig:
    machinePools:
    - name: a
      quantity: 6
      workerRole: true
      machineConfigRef:
        kind: Amazonec2Config
        name: c
