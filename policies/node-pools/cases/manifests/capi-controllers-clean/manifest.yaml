apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: topology
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '1'
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '9'
  managedFields:
    - manager: capi-topology
      operation: Apply
      fieldsV1:
        f:spec:
          f:replicas: {}
spec:
  clusterName: wren
  replicas: 2
status:
  replicas: 2
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: scaled
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '1'
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '9'
  managedFields:
    - manager: cluster-autoscaler
      operation: Update
      fieldsV1:
        f:spec:
          f:replicas: {}
      subresource: scale
spec:
  clusterName: wren
  replicas: 4
status:
  replicas: 6
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata:
  name: scaled
spec:
  workers:
    machineDeployments:
      - class: worker
        metadata:
          annotations:
            cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '1'
            cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '9'
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: omitted
spec:
  topology:
    classRef:
      name: scaled
    version: v1.33.1
    workers:
      machineDeployments:
        - class: worker
          name: web
