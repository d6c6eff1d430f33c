apiVersion: v1
kind: Node
metadata:
  name: stuck-0
  annotations: {cluster.x-k8s.io/cluster-name: larch, cluster.x-k8s.io/owner-name: stuck-7kq2d}
status:
  allocatable: {cpu: '4', pods: '58'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Node
metadata:
  name: stuck-1
  annotations: {cluster.x-k8s.io/cluster-name: larch, cluster.x-k8s.io/owner-name: stuck-7kq2d}
status:
  allocatable: {cpu: '4', pods: '58'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Node
metadata:
  name: doubled-0
  annotations: {cluster.x-k8s.io/cluster-name: larch, cluster.x-k8s.io/owner-name: doubled-7kq2d}
status:
  allocatable: {cpu: '4', pods: '58'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Node
metadata:
  name: doubled-1
  annotations: {cluster.x-k8s.io/cluster-name: larch, cluster.x-k8s.io/owner-name: doubled-7kq2d}
status:
  allocatable: {cpu: '4', pods: '58'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Node
metadata:
  name: timed-0
  annotations: {cluster.x-k8s.io/cluster-name: larch, cluster.x-k8s.io/owner-name: timed-7kq2d}
status:
  allocatable: {cpu: '4', pods: '58'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Node
metadata:
  name: timed-1
  annotations: {cluster.x-k8s.io/cluster-name: larch, cluster.x-k8s.io/owner-name: timed-7kq2d}
status:
  allocatable: {cpu: '4', pods: '58'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Node
metadata:
  name: spent-0
  annotations: {cluster.x-k8s.io/cluster-name: larch, cluster.x-k8s.io/owner-name: spent-7kq2d}
status:
  allocatable: {cpu: '4', pods: '58'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Node
metadata:
  name: spent-1
  annotations: {cluster.x-k8s.io/cluster-name: larch, cluster.x-k8s.io/owner-name: spent-7kq2d}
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
  nodeName: stuck-0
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
  name: stuck-0
  namespace: shop
  labels: {app: stuck}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: stuck, uid: stuck, controller: true}
spec:
  nodeName: stuck-0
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
  name: stuck-1
  namespace: shop
  labels: {app: stuck}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: stuck, uid: stuck, controller: true}
spec:
  nodeName: stuck-1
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
metadata: {name: stuck, namespace: shop}
spec:
  minAvailable: 60%
  selector:
    matchLabels: {app: stuck}
---
apiVersion: v1
kind: Pod
metadata:
  name: doubled-0
  namespace: shop
  labels: {app: doubled}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: doubled, uid: doubled, controller: true}
spec:
  nodeName: doubled-0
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
  name: doubled-1
  namespace: shop
  labels: {app: doubled}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: doubled, uid: doubled, controller: true}
spec:
  nodeName: doubled-1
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
metadata: {name: doubled, namespace: shop}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: doubled}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: again, namespace: shop}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: doubled}
---
apiVersion: v1
kind: Pod
metadata:
  name: timed-0
  namespace: shop
  labels: {app: timed}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: timed, uid: timed, controller: true}
spec:
  nodeName: timed-0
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
  name: timed-1
  namespace: shop
  labels: {app: timed}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: timed, uid: timed, controller: true}
spec:
  nodeName: timed-1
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
metadata: {name: timed, namespace: shop}
spec:
  maxUnavailable: 0
  selector:
    matchLabels: {app: timed}
---
apiVersion: v1
kind: Pod
metadata:
  name: spent-0
  namespace: shop
  labels: {app: spent}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: spent, uid: spent, controller: true}
spec:
  nodeName: spent-0
  containers:
  - name: main
    resources:
      requests: {cpu: 500m}
status:
  phase: Running
  conditions:
  - {type: Ready, status: 'False'}
---
apiVersion: v1
kind: Pod
metadata:
  name: spent-1
  namespace: shop
  labels: {app: spent}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: spent, uid: spent, controller: true}
spec:
  nodeName: spent-1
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
metadata: {name: spent, namespace: shop}
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: spent}
