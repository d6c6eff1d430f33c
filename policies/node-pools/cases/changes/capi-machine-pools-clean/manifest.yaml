apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata: {name: asg}
spec:
  clusterName: wren
  replicas: 3
  template:
    spec:
      version: v1.33.4
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: asg}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata: {name: azure}
spec:
  clusterName: wren
  replicas: 3
  template:
    spec:
      version: v1.33.4
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureManagedMachinePool, name: azure}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata: {name: gcp}
spec:
  clusterName: wren
  replicas: 3
  template:
    spec:
      version: v1.33.4
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: GCPManagedMachinePool, name: gcp}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata:
  name: eks
  annotations: {cluster.x-k8s.io/replicas-managed-by: external-autoscaler}
spec:
  clusterName: wren
  replicas: 3
  template:
    spec:
      version: v1.33.4
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSManagedMachinePool, name: eks}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachinePool
metadata: {name: asg}
spec:
  minSize: 1
  maxSize: 9
  awsLaunchTemplate: {instanceType: m7i.large}
  refreshPreferences: {disable: true}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AzureManagedMachinePool
metadata: {name: azure}
spec:
  mode: User
  sku: Standard_D2s_v5
  scaling: {minSize: 1, maxSize: 12}
  osType: Linux
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: GCPManagedMachinePool
metadata: {name: gcp}
spec:
  machineType: e2-standard-4
  scaling: {minCount: 1, maxCount: 9}
  spot: false
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSManagedMachinePool
metadata: {name: eks}
spec:
  diskSize: 50
  scaling: {minSize: 1, maxSize: 12}
  capacityType: onDemand
