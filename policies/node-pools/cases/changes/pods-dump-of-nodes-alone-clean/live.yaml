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
