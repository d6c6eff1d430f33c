apiVersion: v1
kind: Node
metadata:
  name: web-0
  annotations: {cluster.x-k8s.io/cluster-name: larch, cluster.x-k8s.io/owner-name: web-7kq2d}
status:
  allocatable: {cpu: '4', pods: '58'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Node
metadata:
  name: web-1
  annotations: {cluster.x-k8s.io/cluster-name: larch, cluster.x-k8s.io/owner-name: web-7kq2d}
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
  nodeName: web-0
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
  name: web-0
  namespace: shop
  labels: {app: web}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: web, uid: web, controller: true}
spec:
  nodeName: web-0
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
  name: web-1
  namespace: shop
  labels: {app: web}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: web, uid: web, controller: true}
spec:
  nodeName: web-1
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
metadata: {name: web, namespace: shop}
spec:
  minAvailable: 50%
  selector:
    matchLabels: {app: web}
---
apiVersion: v1
kind: Pod
metadata:
  name: storage-0
  namespace: shop
  labels: {app: storage, cluster.x-k8s.io/drain: skip}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: storage, uid: storage, controller: true}
spec:
  nodeName: web-0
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
metadata: {name: storage, namespace: shop}
spec:
  maxUnavailable: 0
  selector:
    matchLabels: {app: storage}
---
apiVersion: v1
kind: Pod
metadata:
  name: crashing-0
  namespace: shop
  labels: {app: crashing}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: crashing, uid: crashing, controller: true}
spec:
  nodeName: web-1
  containers:
  - name: main
    resources:
      requests: {cpu: 500m}
status:
  phase: Running
  conditions:
  - {type: Ready, status: 'False'}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: crashing, namespace: shop}
spec:
  minAvailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app: crashing}
