apiVersion: v1
kind: Node
metadata:
  name: general-0
  labels: {karpenter.sh/nodepool: general, kubernetes.io/arch: amd64}
status:
  allocatable: {cpu: '4', pods: '58'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Node
metadata:
  name: general-1
  labels: {karpenter.sh/nodepool: general, kubernetes.io/arch: amd64}
status:
  allocatable: {cpu: '4', pods: '58'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Node
metadata:
  name: general-2
  labels: {karpenter.sh/nodepool: general, kubernetes.io/arch: arm64}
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
  nodeName: general-0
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
  name: encoder-0
  namespace: shop
  labels: {app: encoder}
  ownerReferences:
  - {apiVersion: apps/v1, kind: StatefulSet, name: encoder, uid: encoder, controller: true}
spec:
  nodeName: general-2
  nodeSelector: {kubernetes.io/arch: arm64}
  containers:
  - name: main
    resources:
      requests: {cpu: 500m}
status:
  phase: Running
  conditions:
  - {type: Ready, status: 'True'}
