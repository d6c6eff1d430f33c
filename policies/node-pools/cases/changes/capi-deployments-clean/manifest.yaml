apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: labelled}
spec:
  clusterName: wren
  replicas: 9
  template:
    spec:
      version: v1.33.4
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: labelled}
    metadata:
      labels: {team: a}
  rollout:
    strategy:
      rollingUpdate: {maxUnavailable: 100%}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: respelled}
spec:
  clusterName: wren
  replicas: 6
  template:
    spec:
      version: 1.33.4
      infrastructureRef: {kind: AWSMachineTemplate, name: respelled, apiVersion: infrastructure.cluster.x-k8s.io/v1beta2}
  rollout:
    strategy:
      rollingUpdate: {maxUnavailable: 100%}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: held}
spec:
  clusterName: wren
  replicas: 6
  template:
    spec:
      version: v1.34.0
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: held}
  rollout:
    strategy:
      rollingUpdate: {maxUnavailable: 100%}
      type: OnDelete
