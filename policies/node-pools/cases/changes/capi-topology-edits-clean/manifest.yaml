apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {name: plain}
spec:
  workers:
    machineDeployments:
    - {class: worker}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: wren}
spec:
  topology:
    classRef: {name: plain}
    version: v1.34.0
    workers:
      machineDeployments:
      - {class: worker, name: jobs, replicas: 1}
      - {class: worker, name: web, replicas: 4}
