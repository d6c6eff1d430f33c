apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: max-only
  annotations: {cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '9'}
spec:
  clusterName: wren
  replicas: 6
  template:
    spec:
      version: v1.33.4
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: max-only}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: deployment
  annotations: {cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '1', cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '9',
    cluster.x-k8s.io/replicas-managed-by: x}
spec:
  clusterName: wren
  replicas: 6
  template:
    spec:
      version: v1.33.4
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: deployment}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata:
  name: pool
  annotations: {cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '1', cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '9',
    cluster.x-k8s.io/replicas-managed-by: x}
spec:
  clusterName: wren
  replicas: 6
  template:
    spec:
      version: v1.33.4
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DockerMachinePool, name: pool}
