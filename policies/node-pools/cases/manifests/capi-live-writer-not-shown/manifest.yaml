apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: with-version
  resourceVersion: '7'
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "2"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "30"
spec:
  clusterName: prod
  replicas: 3
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: with-status
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "2"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "30"
spec:
  clusterName: prod
  replicas: 3
status:
  replicas: 6
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: autoscaler
  resourceVersion: '7'
  managedFields:
    - manager: cluster-autoscaler
      operation: Update
      subresource: scale
      fieldsV1:
        f:spec:
          f:replicas: {}
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "2"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "30"
spec:
  clusterName: prod
  replicas: 3
