apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: server-side
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '1'
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '9'
  managedFields:
    - manager: kustomize-controller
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
  name: reverting
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '1'
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '9'
    kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"replicas":2}}'
spec:
  clusterName: wren
  replicas: 2
status:
  replicas: 6
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: scaling
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '1'
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '9'
    kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"replicas":2}}'
spec:
  clusterName: wren
  replicas: 4
status:
  replicas: 5
