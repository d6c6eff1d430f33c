apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: web
  labels: {kops.k8s.io/cluster: lab.example.test}
spec:
  role: Node
  machineType: m6i.large
  minSize: 2
  maxSize: 4
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: bastion
  labels: {kops.k8s.io/cluster: lab.example.test}
spec:
  role: Bastion
  minSize: 1
  maxSize: 1
