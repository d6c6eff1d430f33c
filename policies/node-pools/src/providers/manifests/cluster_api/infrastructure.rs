//! The objects that a pool names in `infrastructureRef`: machine templates, and four kinds of machine pool.

use poolguard_sdk::layout::{Autoscaling, Edits, Layout, LeftOut, Machines, Pace, Spot};
use poolguard_sdk::{Amount, Answer, Attr, Behaviour, Drain, Number, Outcome, Roll};

use crate::providers::terraform::{aks, asg, eks, gke};

pub const GROUP: &str = "infrastructure.cluster.x-k8s.io";

/// Each kind of machine template, with its paths below `spec.template.spec`.
const TEMPLATES: [(&str, Machines); 3] = [
    (
        "AWSMachineTemplate",
        Machines {
            types: &["instanceType"],
            spot: &[Spot::Written("spotMarketOptions"), Spot::Equals("marketType", "Spot")],
            disk_size: &["rootVolume.size"],
            disk_type: &["rootVolume.type"],
            tags: &["additionalTags"],
            ..Machines::UNKNOWN
        },
    ),
    (
        "AzureMachineTemplate",
        Machines {
            types: &["vmSize"],
            spot: &[Spot::Written("spotVMOptions")],
            disk_size: &["osDisk.diskSizeGB"],
            disk_type: &["osDisk.managedDisk.storageAccountType"],
            tags: &["additionalTags"],
            ..Machines::UNKNOWN
        },
    ),
    (
        "GCPMachineTemplate",
        Machines {
            types: &["instanceType"],
            spot: &[Spot::Flag("preemptible"), Spot::Equals("provisioningModel", "Spot")],
            disk_size: &["rootDeviceSize"],
            disk_type: &["rootDeviceType"],
            tags: &["additionalLabels"],
            ..Machines::UNKNOWN
        },
    ),
];

/// `None` for a kind that is no machine template, or one that is not read.
pub fn template_machines(kind: Attr) -> Option<&'static Machines> {
    TEMPLATES.iter().find(|(name, _)| kind.text() == Some(name)).map(|(_, machines)| machines)
}

/// Below `spec`. Every edit is refused, but where the provider fills in a default, writing it out is no edit.
pub const TEMPLATE_EDITS: [Edits; 2] = [
    Edits { refused: &["template.spec"], in_place: DEFAULTED, left_out: LeftOut::Empty, ..Edits::NONE },
    Edits { refused: DEFAULTED, ..Edits::NONE },
];

const DEFAULTED: &[&str] = &[
    "template.spec.instanceMetadataOptions",
    "template.spec.cloudInit",
    "template.spec.ignition",
    "template.spec.identity",
    "template.spec.diagnostics",
    "template.spec.networkInterfaces",
    "template.spec.subnetName",
    "template.spec.acceleratedNetworking",
    "template.spec.osDisk.cachingType",
];

/// What backs a MachinePool.
pub struct PoolKind {
    pub kind: &'static str,
    /// Its bounds, name and machine type.
    pub layout: Layout,
    /// What the MachinePool's own edits do, below its `spec`. The kind's own table is in `layout`.
    pub machine_pool_edits: Edits,
    /// Whether `replicas` is still enforced while the pool is autoscaled.
    pub enforces_replicas: bool,
    /// The minimum and maximum that hold where neither is written.
    pub unwritten_bounds: Option<[u32; 2]>,
    /// How a roll goes, given the kind's `spec`, or `None` if rolls are turned off.
    pub roll: fn(Attr) -> Option<Roll>,
}

pub const POOL_KINDS: [PoolKind; 4] = [AWS_MANAGED, AWS, AZURE_MANAGED, GCP_MANAGED];

const BASE: Layout = Layout { provider: "cluster-api", name: &[], labels: "", ..Layout::DEFAULT };

const ROLLED_BY_VERSION: Edits = Edits { rolls: &["template.spec.version"], refused: &["clusterName"], ..Edits::NONE };

const AWS_MANAGED_PACE: Pace = Pace {
    unavailable: &["updateConfig.maxUnavailable"],
    unavailable_percent: "updateConfig.maxUnavailablePercentage",
    forced_by: "",
    ..eks::EDITS.pace
};

const AWS_MANAGED: PoolKind = PoolKind {
    kind: "AWSManagedMachinePool",
    layout: Layout {
        nodes: eks::LAYOUT.nodes,
        min: "spec.scaling.minSize",
        max: "spec.scaling.maxSize",
        default_bound: None,
        autoscaling: Autoscaling::RoomBetweenBounds,
        machine_type: "spec.instanceType",
        machines: &Machines {
            zones: &["spec.availabilityZones"],
            subnets: &["spec.subnetIDs"],
            types: &["spec.awsLaunchTemplate.instanceType"],
            spot: &[Spot::Equals("spec.capacityType", "spot")],
            taints: &["spec.taints"],
            disk_size: &["spec.diskSize", "spec.awsLaunchTemplate.rootVolume.size"],
            disk_type: &["spec.awsLaunchTemplate.rootVolume.type"],
            tags: &["spec.additionalTags"],
            ..Machines::UNKNOWN
        },
        behaviour: Behaviour::STRICT_BOUNDS,
        edits: &Edits {
            rolls: &["amiVersion", "awsLaunchTemplate"],
            refused: &[
                "eksNodegroupName",
                "subnetIDs",
                "roleName",
                "diskSize",
                "amiType",
                "remoteAccess",
                "capacityType",
                "availabilityZones",
                "availabilityZoneSubnetType",
                "awsLaunchTemplate.name",
            ],
            never_sent: &["instanceType"],
            taints: "taints",
            defaults: &[
                ("amiType", r#""AL2_x86_64""#),
                ("capacityType", r#""onDemand""#),
                ("diskSize", "null"),
                ("remoteAccess", "null"),
                ("subnetIDs", "null"),
                ("instanceType", "null"),
                ("awsLaunchTemplate.name", "null"),
                ("availabilityZones", "null"),
            ],
            resize_drain: eks::EDITS.resize_drain,
            delete_drain: eks::EDITS.delete_drain,
            ..Edits::NONE
        },
        ..BASE
    },
    machine_pool_edits: ROLLED_BY_VERSION,
    enforces_replicas: true,
    unwritten_bounds: None,
    roll: |spec| Some(AWS_MANAGED_PACE.roll(spec)),
};

const AWS: PoolKind = PoolKind {
    kind: "AWSMachinePool",
    layout: Layout {
        min: "spec.minSize",
        max: "spec.maxSize",
        autoscaling: Autoscaling::Custom(has_discovery_tag),
        machine_type: "spec.awsLaunchTemplate.instanceType",
        machines: &Machines {
            zones: &["spec.availabilityZones"],
            types: &["spec.mixedInstancesPolicy.overrides[*].instanceType"],
            spot: &[
                Spot::Written("spec.awsLaunchTemplate.spotMarketOptions"),
                Spot::Equals("spec.awsLaunchTemplate.marketType", "Spot"),
                Spot::OnDemandPercent(
                    "spec.mixedInstancesPolicy.instancesDistribution.onDemandPercentageAboveBaseCapacity",
                ),
            ],
            disk_size: &["spec.awsLaunchTemplate.rootVolume.size"],
            disk_type: &["spec.awsLaunchTemplate.rootVolume.type"],
            tags: &["spec.additionalTags"],
            ..Machines::UNKNOWN
        },
        behaviour: Behaviour { unique_names: false, ..asg::LAYOUT.behaviour },
        edits: &Edits {
            rolls: &["awsLaunchTemplate"],
            rolls_unexpectedly: &["additionalTags"],
            left_out: LeftOut::Empty,
            ..*asg::LAYOUT.edits
        },
        ..BASE
    },
    machine_pool_edits: Edits {
        rolls: &["template.spec.bootstrap.configRef.name", "template.spec.bootstrap.dataSecretName"],
        ..ROLLED_BY_VERSION
    },
    enforces_replicas: true,
    unwritten_bounds: None,
    roll: instance_refresh,
};

fn has_discovery_tag(object: Attr) -> Answer {
    object.get("spec.additionalTags").entries().any(|(key, _)| asg::is_discovery_tag(key)).into()
}

fn instance_refresh(spec: Attr) -> Option<Roll> {
    if spec.get("refreshPreferences.disable").flag().is_yes() {
        return None;
    }
    let healthy = spec.get("refreshPreferences.minHealthyPercentage").number().or(Number::Known(90));
    let unavailable = healthy.known().map(|healthy| Amount::PercentUp(100_u32.saturating_sub(healthy)));
    Some(Roll { unavailable, drain: Drain::Skipped, ..Roll::default() })
}

const AZURE_MANAGED: PoolKind = PoolKind {
    kind: "AzureManagedMachinePool",
    layout: Layout {
        nodes: aks::LAYOUT.nodes,
        min: "spec.scaling.minSize",
        max: "spec.scaling.maxSize",
        autoscaling: Autoscaling::Block("spec.scaling"),
        machine_type: "spec.sku",
        machines: &Machines {
            zones: &["spec.availabilityZones"],
            spot: &[Spot::Equals("spec.scaleSetPriority", "Spot")],
            disk_size: &["spec.osDiskSizeGB"],
            disk_type: &["spec.osDiskType"],
            taints: &["spec.taints"],
            tags: &["spec.additionalTags"],
            ..*aks::LAYOUT.machines
        },
        behaviour: Behaviour { min_above_live: Outcome::Accepted, ..Behaviour::DEFAULT },
        edits: &Edits {
            refused: &[
                "name",
                "sku",
                "osType",
                "osDiskSizeGB",
                "osDiskType",
                "subnetName",
                "availabilityZones",
                "maxPods",
                "scaleSetPriority",
                "enableFIPS",
                "enableEncryptionAtHost",
                "enableUltraSSD",
                "enableNodePublicIP",
                "nodePublicIPPrefixID",
                "kubeletConfig",
                "kubeletDiskType",
                "linuxOSConfig",
            ],
            defaults: &[
                ("osType", r#""Linux""#),
                ("osDiskType", r#""Managed""#),
                ("scaleSetPriority", r#""Regular""#),
                ("enableFIPS", "false"),
                ("enableEncryptionAtHost", "false"),
                ("enableUltraSSD", "false"),
                ("enableNodePublicIP", "false"),
                ("nodePublicIPPrefixID", "null"),
                ("availabilityZones", "null"),
                ("kubeletConfig", "null"),
                ("linuxOSConfig", "null"),
            ],
            taints: "taints",
            resize_drain: aks::EDITS.resize_drain,
            delete_drain: aks::EDITS.delete_drain,
            ..Edits::NONE
        },
        ..BASE
    },
    machine_pool_edits: ROLLED_BY_VERSION,
    enforces_replicas: false,
    unwritten_bounds: None,
    roll: |_| Some(aks::EDITS.pace.roll(Attr::ABSENT)),
};

const GCP_MANAGED: PoolKind = PoolKind {
    kind: "GCPManagedMachinePool",
    layout: Layout {
        nodes: gke::LAYOUT.nodes,
        min: "spec.scaling.minCount",
        max: "spec.scaling.maxCount",
        // It is on unless it is turned off, even with no `scaling` block.
        autoscaling: Autoscaling::Custom(|object| {
            (object.get("spec.scaling.enableAutoscaling").json() != false).into()
        }),
        machine_type: "spec.machineType",
        machines: &Machines {
            zones: &["spec.nodeLocations"],
            types: &["spec.instanceType"],
            spot: &[Spot::Flag("spec.spot"), Spot::Flag("spec.preemptible")],
            taints: &["spec.kubernetesTaints"],
            disk_size: &["spec.diskSizeGb", "spec.diskSizeGB"],
            disk_type: &["spec.diskType"],
            tags: &["spec.additionalLabels"],
            ..Machines::UNKNOWN
        },
        behaviour: Behaviour { min_above_live: Outcome::Accepted, ..Behaviour::DEFAULT },
        edits: &Edits {
            rolls: &["imageType"],
            refused: &[
                "nodePoolName",
                "machineType",
                "instanceType",
                "diskSizeGb",
                "diskType",
                "localSsdCount",
                "management",
                "maxPodsPerNode",
                "nodeSecurity",
                "preemptible",
                "spot",
                "nodeNetwork.createPodRange",
                "nodeNetwork.podRangeName",
                "nodeNetwork.podRangeCidrBlock",
            ],
            defaults: &[("preemptible", "false"), ("spot", "false"), ("machineType", "null"), ("diskSizeGb", "null")],
            taints: "kubernetesTaints",
            delete_drain: gke::EDITS.delete_drain,
            ..Edits::NONE
        },
        ..BASE
    },
    machine_pool_edits: ROLLED_BY_VERSION,
    enforces_replicas: false,
    unwritten_bounds: Some([0, 1]),
    roll: |_| Some(gke::EDITS.pace.roll(Attr::ABSENT)),
};
