apiVersion: v1
kind: Node
metadata:
  name: web-b
  labels: {cloud.google.com/gke-nodepool: web, topology.kubernetes.io/zone: europe-west1-b}
status:
  allocatable: {cpu: '4', pods: '58'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Node
metadata:
  name: web-c
  labels: {cloud.google.com/gke-nodepool: web, topology.kubernetes.io/zone: europe-west1-c}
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
  nodeName: web-b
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
  name: ledger-0
  namespace: shop
  labels: {app: ledger}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: ledger, uid: ledger, controller: true}
spec:
  nodeName: web-c
  nodeSelector: {topology.kubernetes.io/zone: europe-west1-c}
  containers:
  - name: main
    resources:
      requests: {cpu: 500m}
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
