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
    version: v1.33.4
    workers:
      machineDeployments:
      - {class: worker, name: web, replicas: 4}
      - {class: worker, name: jobs, replicas: 1}
