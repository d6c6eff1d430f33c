apiVersion: v1
kind: Node
metadata:
  name: batch-0
  labels: {eks.amazonaws.com/nodegroup: batch, node.kubernetes.io/instance-type: m6i.xlarge}
status:
  allocatable: {cpu: '4', pods: '58'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Pod
metadata:
  name: agent-0
  namespace: kube-system
  labels: {app: agent}
  ownerReferences:
  - {apiVersion: apps/v1, kind: DaemonSet, name: agent, uid: agent, controller: true}
spec:
  nodeName: batch-0
  containers:
  - name: main
    resources:
      requests: {cpu: 500m}
status:
  phase: Running
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Pod
metadata:
  name: indexer-0
  namespace: shop
  labels: {app: indexer}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: indexer, uid: indexer, controller: true}
spec:
  nodeName: batch-0
  containers:
  - name: main
    resources:
      requests: {cpu: '3'}
status:
  phase: Running
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: other, namespace: shop}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: other}
---
apiVersion: v1
kind: Node
metadata:
  name: web-0
  labels: {eks.amazonaws.com/nodegroup: web, node.kubernetes.io/instance-type: m6i.large}
status:
  allocatable: {cpu: '2', pods: '58'}
  conditions:
  - {type: Ready, status: 'True'}
