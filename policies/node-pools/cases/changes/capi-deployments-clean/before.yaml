apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: labelled}
spec:
  clusterName: wren
  replicas: 6
  template:
    spec:
      version: v1.33.4
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: labelled}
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
      version: v1.33.4
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: respelled}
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
      version: v1.33.4
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: held}
  rollout:
    strategy:
      rollingUpdate: {maxUnavailable: 100%}
      type: OnDelete
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: kept
  annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}
spec:
  clusterName: wren
  replicas: 6
  template:
    spec:
      version: v1.33.4
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: kept}
