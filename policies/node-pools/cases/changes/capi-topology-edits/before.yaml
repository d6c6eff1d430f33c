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
metadata: {name: older}
spec:
  topology:
    classRef: {name: plain}
    version: v1.33.4
    workers:
      machineDeployments:
      - {class: worker, name: web, replicas: 4}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: newer}
spec:
  topology:
    classRef: {name: plain}
    version: v1.33.4
    workers:
      machineDeployments:
      - class: worker
        name: web
        replicas: 4
        rollout:
          strategy:
            rollingUpdate: {maxUnavailable: 4}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: fewer}
spec:
  topology:
    classRef: {name: plain}
    version: v1.33.4
    workers:
      machineDeployments:
      - {class: worker, name: web, replicas: 4}
      - {class: worker, name: jobs, replicas: 4}
