apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: parked}
spec:
  clusterName: wren
  replicas: 6
  template:
    spec:
      version: v1.33.4
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: parked}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: removed}
spec:
  clusterName: wren
  replicas: 6
  template:
    spec:
      version: v1.33.4
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: removed}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: moved}
spec:
  clusterName: wren
  replicas: 6
  template:
    spec:
      version: v1.33.4
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: moved}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: halved}
spec:
  clusterName: wren
  replicas: 6
  template:
    spec:
      version: v1.33.4
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: halved}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AzureMachineTemplate
metadata: {name: control}
spec:
  template:
    spec: {vmSize: Standard_D2s_v5}
