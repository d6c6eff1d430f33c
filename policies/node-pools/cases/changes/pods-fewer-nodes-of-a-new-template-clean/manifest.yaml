apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {name: web}
spec:
  clusterName: larch
  replicas: 2
  template:
    spec:
      version: v1.33.4
      infrastructureRef: {kind: AWSMachineTemplate, name: new}
