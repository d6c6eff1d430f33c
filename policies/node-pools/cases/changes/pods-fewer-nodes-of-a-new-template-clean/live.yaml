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
kind: Node
metadata:
  name: web-2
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
  name: agent-1
  namespace: kube-system
  labels: {app: agent}
  ownerReferences:
  - {apiVersion: apps/v1, kind: DaemonSet, name: agent, uid: agent, controller: true}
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
apiVersion: v1
kind: Pod
metadata:
  name: agent-2
  namespace: kube-system
  labels: {app: agent}
  ownerReferences:
  - {apiVersion: apps/v1, kind: DaemonSet, name: agent, uid: agent, controller: true}
spec:
  nodeName: web-2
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
---
apiVersion: v1
kind: Pod
metadata:
  name: cart-0
  namespace: shop
  labels: {app: cart}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: cart, uid: cart, controller: true}
spec:
  nodeName: web-0
  containers:
  - name: main
    resources:
      requests: {cpu: '2'}
status:
  phase: Running
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Pod
metadata:
  name: search-0
  namespace: shop
  labels: {app: search}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: search, uid: search, controller: true}
spec:
  nodeName: web-1
  containers:
  - name: main
    resources:
      requests: {cpu: '2'}
status:
  phase: Running
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Pod
metadata:
  name: store-0
  namespace: shop
  labels: {app: store}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: store, uid: store, controller: true}
spec:
  nodeName: web-2
  containers:
  - name: main
    resources:
      requests: {cpu: '2'}
status:
  phase: Running
  conditions:
  - {type: Ready, status: 'True'}
