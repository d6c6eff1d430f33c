apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: m
  namespace: fleet
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '9'
spec:
  clusterName: c
  replicas: 6
  template:
    spec:
      clusterName: c
      version: v1.32.1
      bootstrap:
        configRef:
          apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
          kind: KubeadmConfigTemplate
          name: b
      infrastructureRef:
        apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
        kind: AWSMachineTemplate
        name: t
