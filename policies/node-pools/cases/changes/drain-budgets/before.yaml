apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {name: stuck}
spec:
  clusterName: larch
  replicas: 2
  template:
    spec: {version: v1.33.4}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {name: doubled}
spec:
  clusterName: larch
  replicas: 2
  template:
    spec: {version: v1.33.4}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {name: timed}
spec:
  clusterName: larch
  replicas: 2
  template:
    spec: {version: v1.33.4, nodeDrainTimeout: 10m}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {name: spent}
spec:
  clusterName: larch
  replicas: 2
  template:
    spec: {version: v1.33.4}
