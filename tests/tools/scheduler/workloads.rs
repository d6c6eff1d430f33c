//! Seeded pod specs and budgets.

use fastrand::Rng;
use serde_json::{Value, json};

use super::pools::{CLUSTER_LABEL, POOL_LABEL, TIERS, ZONE_LABEL, ZONES, one_in, pick};

/// A RuntimeClass that gives its pods an overhead.
pub const SANDBOX: &str = "sandbox";

pub fn container(name: &str, cpu: &str, memory: &str) -> Value {
    json!({"name": name, "image": "example.test/app", "resources": {"requests": {"cpu": cpu, "memory": memory}}})
}

pub fn pod_spec(rng: &mut Rng, cluster: &str) -> Value {
    let mut containers = vec![container(
        "app",
        pick(rng, &["100m", "250m", "0.5", "1", "1500m"]),
        pick(rng, &["256Mi", "1G", "2Gi", "3.5Gi"]),
    )];
    if one_in(rng, 8) {
        containers[0]["resources"]["limits"] = json!({"nvidia.com/gpu": "1"});
    }
    if one_in(rng, 4) {
        containers.push(container("helper", "200m", "512Mi"));
    }
    // The order matters: an init container runs beside the sidecars that come before it.
    let mut first = Vec::new();
    if one_in(rng, 3) {
        first.push(container("init", pick(rng, &["50m", "1200m", "2"]), pick(rng, &["64Mi", "4Gi"])));
    }
    if one_in(rng, 3) {
        let mut sidecar = container("sidecar", pick(rng, &["100m", "600m"]), "1Gi");
        sidecar["restartPolicy"] = json!("Always");
        first.push(sidecar);
    }
    rng.shuffle(&mut first);

    let mut spec = json!({"containers": containers, "initContainers": first, "nodeSelector": {CLUSTER_LABEL: cluster}});
    if one_in(rng, 5) {
        spec["runtimeClassName"] = json!(SANDBOX);
    }
    if one_in(rng, 6) {
        spec["nodeSelector"]["tier"] = json!(pick(rng, &TIERS));
    }
    if one_in(rng, 4) {
        let terms: Vec<_> = (0..rng.u32(1..=2)).map(|_| affinity_term(rng)).collect();
        spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"] =
            json!({"nodeSelectorTerms": terms});
    }
    if rng.bool() {
        spec["tolerations"] = json!([toleration(rng)]);
    }
    spec
}

fn affinity_term(rng: &mut Rng) -> Value {
    let choices = [
        json!({"key": "tier", "operator": "In", "values": [pick(rng, &TIERS), pick(rng, &TIERS)]}),
        json!({"key": "tier", "operator": "NotIn", "values": [pick(rng, &TIERS)]}),
        json!({"key": "tier", "operator": "Exists"}),
        json!({"key": "spot", "operator": "DoesNotExist"}),
        json!({"key": "rank", "operator": pick(rng, &["Gt", "Lt"]), "values": ["5"]}),
        json!({"key": ZONE_LABEL, "operator": "In", "values": [pick(rng, &ZONES)]}),
        json!({"key": POOL_LABEL, "operator": pick(rng, &["In", "NotIn"]), "values": [pick(rng, &["apps", "base"])]}),
    ];
    let expressions: Vec<_> = (0..rng.u32(1..=2)).map(|_| pick(rng, &choices)).collect();
    json!({"matchExpressions": expressions})
}

fn toleration(rng: &mut Rng) -> Value {
    let choices = [
        json!({"operator": "Exists"}),
        json!({"key": "dedicated", "operator": "Exists"}),
        json!({"key": "dedicated", "operator": "Exists", "effect": "NoSchedule"}),
        json!({"key": "dedicated", "value": pick(rng, &TIERS)}),
    ];
    pick(rng, &choices)
}

/// The spec of a PodDisruptionBudget over one workload.
pub fn budget_spec(rng: &mut Rng, app: &str) -> Value {
    let mut spec = match rng.bool() {
        true => json!({"minAvailable": pick(rng, &[json!(1), json!(1), json!(2), json!("50%"), json!("80%")])}),
        false => json!({"maxUnavailable": pick(rng, &[json!(0), json!(1), json!(1), json!(2), json!("10%")])}),
    };
    spec["selector"] = match rng.bool() {
        true => json!({"matchLabels": {"app": app}}),
        false => json!({"matchExpressions": [{"key": "app", "operator": "In", "values": [app]}]}),
    };
    if one_in(rng, 4) {
        spec["unhealthyPodEvictionPolicy"] = json!("AlwaysAllow");
    }
    spec
}
