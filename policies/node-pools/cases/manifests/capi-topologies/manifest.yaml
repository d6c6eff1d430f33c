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
  name: inherited
spec:
  topology:
    classRef:
      name: scaled
    version: v1.33.1
    workers:
      machineDeployments:
        - class: worker
          name: web
          replicas: 2
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: max-only
spec:
  topology:
    classRef:
      name: plain
    version: v1.33.1
    workers:
      machineDeployments:
        - class: worker
          name: web
          replicas: 2
          metadata:
            annotations:
              cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '9'
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: pools
spec:
  topology:
    classRef:
      name: plain
    version: v1.33.1
    workers:
      machinePools:
        - class: worker
          name: web
          replicas: 2
          metadata:
            annotations:
              cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '1'
              cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '9'
