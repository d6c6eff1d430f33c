//! Seeded EKS node groups and a change to one of them, as Nodes and as a plan.

use fastrand::Rng;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// Keeps each cluster's pods on its own nodes, so that many clusters share one control plane.
pub const CLUSTER_LABEL: &str = "example.test/cluster";
pub const POOL_LABEL: &str = "eks.amazonaws.com/nodegroup";
pub const ZONE_LABEL: &str = "topology.kubernetes.io/zone";
pub const TIERS: [&str; 3] = ["gold", "silver", "bronze"];
pub const ZONES: [&str; 2] = ["eu-west-1a", "eu-west-1b"];

#[derive(Clone, Copy)]
struct Machine {
    name: &'static str,
    cpu: &'static str,
    memory: &'static str,
    pods: u32,
    gpus: u32,
}

const MACHINES: [Machine; 4] = [
    Machine { name: "m6i.large", cpu: "1930m", memory: "7291996Ki", pods: 5, gpus: 0 },
    Machine { name: "m6i.xlarge", cpu: "3920m", memory: "14Gi", pods: 4, gpus: 0 },
    Machine { name: "c6i.xlarge", cpu: "3920m", memory: "7000M", pods: 58, gpus: 0 },
    Machine { name: "g5.xlarge", cpu: "4", memory: "15Gi", pods: 58, gpus: 1 },
];

/// As EKS and as Kubernetes spell them.
const EFFECTS: [(&str, &str); 3] =
    [("NO_SCHEDULE", "NoSchedule"), ("NO_EXECUTE", "NoExecute"), ("PREFER_NO_SCHEDULE", "PreferNoSchedule")];

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

pub fn one_in(rng: &mut Rng, times: u32) -> bool {
    rng.u32(..times) == 0
}

#[derive(Clone)]
pub struct Pool {
    cluster: String,
    pub name: String,
    pub count: usize,
    /// Above `count` if it is autoscaled.
    pub max: usize,
    pub tier: &'static str,
    machine: Machine,
    zones: usize,
    taint: Option<(&'static str, &'static str)>,
    release: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub enum Change {
    Remove,
    Shrink,
    Replace,
    Roll,
}

impl Pool {
    pub fn random(rng: &mut Rng, cluster: &str, name: &str) -> Self {
        let count = rng.usize(1..=3);
        Self {
            cluster: cluster.into(),
            name: name.into(),
            count,
            max: if one_in(rng, 4) { count + rng.usize(1..=2) } else { count },
            tier: pick(rng, &TIERS),
            machine: pick(rng, &MACHINES),
            zones: count.min(ZONES.len()),
            taint: one_in(rng, 3).then(|| pick(rng, &EFFECTS)),
            release: "1.33.5-20251007",
        }
    }

    /// What a change leaves of a fixed pool.
    pub fn after(&self, change: Change, rng: &mut Rng) -> Option<Self> {
        let mut after = self.clone();
        match change {
            Change::Remove => return None,
            Change::Roll => after.release = "1.33.5-20251103",
            Change::Shrink => after.count = rng.usize(1..self.count),
            Change::Replace => {
                let other = Self::random(rng, &self.cluster, "next");
                after.name = other.name;
                after.count = other.count;
                match rng.u32(..4) {
                    0 => after.machine = other.machine,
                    1 => after.tier = other.tier,
                    2 => after.taint = other.taint,
                    _ => {}
                }
            }
        }
        after.max = after.count;
        Some(after)
    }

    pub fn node_name(&self, number: usize) -> String {
        format!("{}-{}-{number}", self.cluster, self.name)
    }

    fn labels(&self) -> Value {
        json!({CLUSTER_LABEL: self.cluster, "tier": self.tier, "rank": self.tier.len().to_string()})
    }

    pub fn node(&self, number: usize) -> Value {
        let Machine { name, cpu, memory, pods, gpus } = self.machine;
        let mut labels = self.labels();
        labels[POOL_LABEL] = json!(self.name);
        labels[ZONE_LABEL] = json!(ZONES[number % self.zones]);
        labels["kubernetes.io/hostname"] = json!(self.node_name(number));
        labels["node.kubernetes.io/instance-type"] = json!(name);
        let mut room = json!({"cpu": cpu, "memory": memory, "pods": pods.to_string()});
        if gpus > 0 {
            room["nvidia.com/gpu"] = json!(gpus.to_string());
        }
        let taint = self.taint.map(|(_, effect)| json!({"key": "dedicated", "value": self.tier, "effect": effect}));
        json!({
            "metadata": {"name": self.node_name(number), "labels": labels},
            "spec": {"taints": taint.as_slice()},
            "status": {"capacity": room, "allocatable": room, "conditions": [{"type": "Ready", "status": "True"}]},
        })
    }

    fn attributes(&self) -> Value {
        let taint = self.taint.map(|(effect, _)| json!({"key": "dedicated", "value": self.tier, "effect": effect}));
        json!({
            "cluster_name": self.cluster,
            "node_group_name": self.name,
            "instance_types": [self.machine.name],
            "labels": self.labels(),
            "taint": taint.as_slice(),
            "version": "1.33",
            "release_version": self.release,
            "scaling_config": [{"min_size": self.count, "desired_size": self.count, "max_size": self.max}],
            "update_config": [{"max_unavailable": 1}],
        })
    }

    /// Its entry in a plan's `resource_changes`.
    pub fn planned(&self, actions: &[&str], after: Option<&Self>) -> Value {
        json!({
            "address": format!("aws_eks_node_group.{}", self.name),
            "mode": "managed",
            "type": "aws_eks_node_group",
            "name": self.name,
            "provider_name": "registry.terraform.io/hashicorp/aws",
            "change": {"actions": actions, "before": self.attributes(), "after": after.map(Self::attributes), "after_unknown": {}},
        })
    }
}
