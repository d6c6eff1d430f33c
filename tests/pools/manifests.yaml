# One pool of each controller, with the fields that describe its machines.
apiVersion: container.gcp.upbound.io/v1beta1
kind: NodePool
metadata: {name: crossplane}
spec:
  forProvider:
    nodeLocations: [z-a]
    nodeConfig:
      - {machineType: n2-standard-4, spot: true, diskSizeGb: 50, resourceLabels: {cost_center: web}}
    upgradeSettings: [{maxSurge: 2, maxUnavailable: 0}]
---
apiVersion: eks.aws.upbound.io/v1beta2
kind: NodeGroup
metadata: {name: templated}
spec:
  forProvider:
    instanceTypes: "${TYPES}"
    capacityType: "{{ .capacity }}"
    taint: [{key: "${KEY}", effect: NO_SCHEDULE}]
    tags: "${TAGS}"
  initProvider:
    diskSize: 50
---
apiVersion: containerservice.azure.upbound.io/v1beta2
kind: KubernetesClusterNodePool
metadata: {name: crossplane}
spec:
  forProvider: {vmSize: Standard_D4s_v5, zones: ["1", "2"], priority: Spot, osDiskSizeGb: 50}
---
apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata: {name: a}
spec:
  nodeConfig: {machineType: n2-standard-4, diskType: pd-ssd, taint: [{key: k, effect: NO_SCHEDULE}]}
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata: {name: a}
spec:
  subnets: [s-1, s-2]
  instanceTypes: [m6i.large, m6a.large]
  capacityType: SPOT
  taints: [{key: k, effect: NO_SCHEDULE}]
  updateConfig: {maxUnavailable: 2}
---
apiVersion: containerservice.azure.com/v1api20240901
kind: ManagedClustersAgentPool
metadata: {name: a}
spec:
  vmSize: Standard_D4s_v5
  availabilityZones: ["1"]
  scaleSetPriority: Spot
  osDiskSizeGB: 50
  upgradeSettings: {maxSurge: 10%}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {name: aws}
spec:
  clusterName: a
  template:
    spec:
      infrastructureRef: {kind: AWSMachineTemplate, name: aws}
      failureDomain: z-a
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata: {name: aws}
spec:
  template:
    spec:
      instanceType: m6i.large
      spotMarketOptions: {}
      rootVolume: {size: 50, type: gp3}
      additionalTags: {team: web}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {name: azure}
spec:
  clusterName: a
  template:
    spec:
      infrastructureRef: {kind: AzureMachineTemplate, name: azure}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AzureMachineTemplate
metadata: {name: azure}
spec:
  template:
    spec:
      vmSize: Standard_D4s_v5
      osDisk: {diskSizeGB: 50, managedDisk: {storageAccountType: Premium_LRS}}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {name: gcp}
spec:
  clusterName: a
  template:
    spec:
      infrastructureRef: {kind: GCPMachineTemplate, name: gcp}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: GCPMachineTemplate
metadata: {name: gcp}
spec:
  template:
    spec:
      instanceType: n2-standard-4
      provisioningModel: Spot
      rootDeviceSize: 50
      rootDeviceType: pd-ssd
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {name: template-elsewhere}
spec:
  clusterName: a
  template:
    spec:
      infrastructureRef: {kind: AWSMachineTemplate, name: template-elsewhere}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachinePool
metadata: {name: eks}
spec:
  clusterName: a
  template:
    spec:
      infrastructureRef: {kind: AWSManagedMachinePool, name: eks}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSManagedMachinePool
metadata: {name: eks}
spec:
  availabilityZones: [z-a, z-b]
  instanceType: m6i.large
  capacityType: spot
  diskSize: 50
  taints: [{key: k, effect: no-schedule}]
  updateConfig: {maxUnavailable: 2}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachinePool
metadata: {name: alone}
spec:
  awsLaunchTemplate: {instanceType: m6i.large}
  mixedInstancesPolicy:
    instancesDistribution: {onDemandPercentageAboveBaseCapacity: 50}
    overrides: [{instanceType: m6a.large}, {instanceType: m5.large}]
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AzureManagedMachinePool
metadata: {name: alone}
spec:
  sku: Standard_D4s_v5
  availabilityZones: ["1"]
  osDiskSizeGB: 50
  taints: [{key: k, effect: NoSchedule}]
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: GCPManagedMachinePool
metadata: {name: alone}
spec:
  machineType: n2-standard-4
  nodeLocations: [z-a]
  spot: true
  diskSizeGb: 50
  kubernetesTaints: [{key: k, effect: NoSchedule}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: a}
spec:
  disruption: {budgets: [{nodes: "3"}]}
  template:
    spec:
      nodeClassRef: {kind: EC2NodeClass, name: a}
      taints: [{key: k, effect: NoSchedule}]
      requirements:
        - {key: topology.kubernetes.io/zone, operator: In, values: [z-a, z-b]}
        - {key: topology.kubernetes.io/zone, operator: NotIn, values: [z-b]}
        - {key: node.kubernetes.io/instance-type, operator: In, values: [m6i.large]}
        - {key: karpenter.sh/capacity-type, operator: NotIn, values: [spot]}
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: a}
spec:
  tags: {team: web}
  blockDeviceMappings:
    - {deviceName: /dev/xvda, ebs: {volumeSize: 1Ti, volumeType: gp3}}
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata: {name: a}
spec:
  machineType: m6i.large,m6a.large
  subnets: [s-1]
  maxPrice: "0.1"
  taints: ["k=v:NoSchedule"]
  rootVolumeSize: 50
  cloudLabels: {team: web}
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata: {name: aws}
spec:
  template:
    spec:
      providerSpec:
        value:
          instanceType: m6i.large
          placement: {availabilityZone: z-a}
          blockDevices: [{ebs: {volumeSize: 120, volumeType: gp3}}]
          tags: [{name: team, value: web}]
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata: {name: azure}
spec:
  template:
    spec:
      providerSpec:
        value:
          vmSize: Standard_D4s_v5
          zone: "1"
          spotVMOptions: {}
          osDisk: {diskSizeGB: 128}
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata: {name: gcp}
spec:
  template:
    spec:
      providerSpec:
        value:
          machineType: n2-standard-4
          zone: z-a
          preemptible: true
          disks: [{sizeGb: 128, type: pd-ssd}]
          labels: {team: web}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata: {name: hosted}
spec:
  taints: [{key: k, effect: NoSchedule}]
  platform:
    aws:
      instanceType: m6i.large
      subnet: {id: s-1}
      rootVolume: {size: 120, type: gp3}
      resourceTags: [{key: team, value: web}]
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: a}
spec:
  provider:
    workers:
      - name: a
        machine: {type: m6i.large}
        zones: [z-a, z-b]
        volume: {size: 50Gi, type: gp3}
        maxSurge: 25%
        taints: [{key: k, effect: NoSchedule}]
---
apiVersion: provisioning.cattle.io/v1
kind: Cluster
metadata: {name: a}
spec:
  rkeConfig:
    machinePools:
      - name: a
        drainBeforeDelete: true
        machineConfigRef: {kind: Amazonec2Config, name: a}
        taints: [{key: k, effect: NoSchedule}]
---
apiVersion: rke-machine-config.cattle.io/v1
kind: Amazonec2Config
metadata: {name: a}
instanceType: m6i.large
requestSpotInstance: true
rootSize: "50"
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: a}
nodeGroups:
  - name: mixed
    instanceType: mixed
    instancesDistribution: {instanceTypes: [m6i.large, m6a.large], onDemandPercentageAboveBaseCapacity: 0}
    taints: {k: "v:NoSchedule"}
managedNodeGroups:
  - name: managed
    instanceTypes: [m6i.large, p4d.24xlarge]
    availabilityZones: [z-a]
    volumeSize: 50
    volumeType: gp3
    tags: {team: web}
    updateConfig: {maxUnavailable: 2}
