apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: web
  labels: {kops.k8s.io/cluster: lab.example.test}
spec:
  role: Node
  machineType: m7i.large
  minSize: 2
  maxSize: 8
