apiVersion: v1
kind: Node
metadata:
  name: web-0
  labels: {eks.amazonaws.com/nodegroup: web}
status:
  allocatable: {cpu: '4', pods: '58'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Node
metadata:
  name: web-1
  labels: {eks.amazonaws.com/nodegroup: web}
status:
  allocatable: {cpu: '4', pods: '58'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Node
metadata:
  name: web-2
  labels: {eks.amazonaws.com/nodegroup: web}
status:
  allocatable: {cpu: '4', pods: '58'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Node
metadata:
  name: web-3
  labels: {eks.amazonaws.com/nodegroup: web}
status:
  allocatable: {cpu: '4', pods: '58'}
  conditions:
  - {type: Ready, status: 'True'}
