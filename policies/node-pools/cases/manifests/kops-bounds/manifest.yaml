apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: web
  labels: {kops.k8s.io/cluster: lab.example.test}
spec:
  role: Node
  minSize: 20
  maxSize: 10
