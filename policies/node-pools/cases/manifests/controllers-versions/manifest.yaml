apiVersion: eks.aws.upbound.io/v1beta2
kind: Cluster
metadata: {name: lab}
spec:
  forProvider: {version: "1.32"}
---
apiVersion: eks.aws.upbound.io/v1beta2
kind: NodeGroup
metadata: {name: web}
spec:
  forProvider:
    clusterNameRef: {name: lab}
    version: "1.33"
    scalingConfig: {minSize: 3, maxSize: 3, desiredSize: 3}
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata: {name: jobs}
spec:
  version: "1.32"
  releaseVersion: 1.33.5-20251007
  scalingConfig: {minSize: 3, maxSize: 3, desiredSize: 3}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {name: fleet}
spec:
  controlPlaneRef: {kind: KubeadmControlPlane, name: fleet}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata: {name: fleet}
spec:
  version: v1.32.1
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {name: apps}
spec:
  clusterName: fleet
  replicas: 3
  template: {spec: {version: v1.33.1}}
---
apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerCluster
metadata: {name: lab}
spec:
  minMasterVersion: "1.30"
---
apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata: {name: apps}
spec:
  clusterRef: {name: lab}
  nodeCount: 3
  version: 1.33.5-gke.1
  management: {autoUpgrade: true}
---
apiVersion: container.gcp.m.upbound.io/v1beta1
kind: NodePool
metadata: {name: web}
spec:
  forProvider:
    nodeCount: 3
    version: 1.33.5-gke.1
    management: {autoUpgrade: true}
