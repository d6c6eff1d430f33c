//! Turns one skimmed object into what a policy is given. What depends on other objects is left at zero.

use super::requests::{self, Amounts};
use super::skim::{self, Item, Word};
use super::{Malformed, budgets};
use crate::model::cluster::facts::{self, Constraints, Label, Requirement, Share};

const MIRROR: &str = "kubernetes.io/config.mirror";
/// The longest name of an object, which is what a node's annotations are read for.
const MAX_ANNOTATION: usize = 253;
const MAX_DURATION: usize = 12;

pub struct Pod {
    /// Boxed, since lists of pods are joined and sorted.
    pub facts: Box<facts::Pod>,
    pub node_name: String,
    pub has_finished: bool,
}

pub struct Budget {
    pub facts: facts::Budget,
    /// With none, it selects no pod.
    pub selector: Option<Vec<Requirement>>,
}

pub fn node(Item { metadata, spec, status, .. }: &Item) -> Result<facts::Node, Malformed> {
    let is_plain = |value: &str| value.len() <= MAX_ANNOTATION && !value.contains(['{', '\n']);
    let taint = |it: &skim::Toleration| facts::Taint {
        key: it.key.owned(),
        value: it.value.owned(),
        effect: it.effect.owned(),
    };
    let allocatable = if status.allocatable.is_empty() { &status.capacity } else { &status.allocatable };
    Ok(facts::Node {
        id: 0,
        name: metadata.name.owned(),
        labels: labels(metadata.labels.iter()),
        annotations: labels(metadata.annotations.iter().filter(|(_, value)| is_plain(value))),
        provider_id: spec.provider_id.owned(),
        kubelet_version: status.node_info.kubelet_version.owned(),
        taints: spec.taints.iter().map(taint).collect(),
        ready: status.condition("Ready").is_some(),
        unschedulable: *spec.unschedulable,
        terminating: metadata.deletion_timestamp.is_some(),
        allocatable: Amounts::read(allocatable)?.in_scheduler_units(),
        requested: Vec::new(),
        requested_by_daemons: Vec::new(),
    })
}

pub fn pod(item: &Item) -> Result<Pod, Malformed> {
    let Item { metadata, spec, status, .. } = item;
    let mirror = metadata.annotations.get(MIRROR).is_some();
    let (kind, name) = controller(metadata).filter(|_| !mirror).unwrap_or(("Pod", &metadata.name));
    let terminating = metadata.deletion_timestamp.is_some();
    let affinity = spec.affinity.node_affinity.required.as_ref();
    let facts = facts::Pod {
        namespace: namespace(metadata),
        name: metadata.name.owned(),
        node: None,
        workload: facts::Workload { id: 0, kind: kind.into(), name: name.into(), pods: 0, ready_pods: 0 },
        labels: labels(metadata.labels.iter()),
        switches: labels(metadata.annotations.iter().filter(|(_, value)| is_switch(value))),
        daemon: kind == "DaemonSet",
        mirror,
        pending: &*status.phase == "Pending",
        ready: status.condition("Ready").is_some() && !terminating,
        terminating,
        priority: *spec.priority,
        requests: requests::of_pod(item)?,
        node_selector: labels(spec.node_selector.iter()),
        node_affinity: affinity.map(|affinity| affinity.node_selector_terms.iter().map(term).collect()),
        tolerations: spec.tolerations.iter().map(toleration).collect(),
        constraints: constraints(spec),
        budgets: Vec::new(),
    };
    let has_finished = matches!(&*status.phase, "Succeeded" | "Failed");
    Ok(Pod { facts: Box::new(facts), node_name: spec.node_name.owned(), has_finished })
}

pub fn budget(Item { metadata, spec, status, .. }: &Item, api: &str) -> Result<Budget, Malformed> {
    let mut selector = spec.selector.as_ref().map(label_selector).transpose()?;
    if api == "policy/v1beta1" {
        // There an empty selector matches no pod. Later it matches all.
        selector = selector.filter(|requirements| !requirements.is_empty());
    }
    let facts = facts::Budget {
        id: 0,
        namespace: namespace(metadata),
        name: metadata.name.owned(),
        min_available: spec.min_available.as_ref().map(share).transpose()?,
        max_unavailable: spec.max_unavailable.as_ref().map(share).transpose()?,
        always_evicts_unready: &*spec.unhealthy_pod_eviction_policy == "AlwaysAllow",
        status: status.disruptions_allowed.map(|disruptions_allowed| facts::BudgetStatus {
            current: status.observed_generation.unwrap_or(0) >= metadata.generation.unwrap_or(0),
            disruptions_allowed,
            current_healthy: *status.current_healthy,
            desired_healthy: *status.desired_healthy,
            expected_pods: *status.expected_pods,
        }),
        pods: 0,
        ready_pods: 0,
    };
    Ok(Budget { facts, selector })
}

fn namespace(metadata: &skim::Metadata) -> String {
    if metadata.namespace.is_empty() { "default".into() } else { metadata.namespace.owned() }
}

fn labels<'a>(entries: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<Label> {
    entries.map(|(key, value)| Label { key: key.into(), value: value.into() }).collect()
}

/// Any other value of an annotation may be a secret.
fn is_switch(value: &str) -> bool {
    let is_duration = value.len() <= MAX_DURATION
        && value.starts_with(|c: char| c.is_ascii_digit())
        && value.ends_with(['h', 'm', 's'])
        && value.chars().all(|c| c.is_ascii_digit() || ".hms".contains(c));
    is_duration || value == "true" || value == "false"
}

/// The kind and name of a pod's workload. A Deployment names its ReplicaSets after itself and their template.
fn controller<'a>(metadata: &'a skim::Metadata) -> Option<(&'a str, &'a str)> {
    let owner = metadata.owner_references.iter().find(|owner| *owner.controller)?;
    if &*owner.kind == "ReplicaSet"
        && let Some(hash) = metadata.labels.get("pod-template-hash")
        && let Some(deployment) = owner.name.strip_suffix(hash).and_then(|name| name.strip_suffix('-'))
    {
        return Some(("Deployment", deployment));
    }
    Some((&owner.kind, &owner.name))
}

fn toleration(written: &skim::Toleration) -> facts::Toleration {
    facts::Toleration {
        key: written.key.owned(),
        operator: if written.operator.is_empty() { "Equal".into() } else { written.operator.owned() },
        value: written.value.owned(),
        effect: written.effect.owned(),
        seconds: written.toleration_seconds,
    }
}

fn requirements(written: &[skim::Requirement]) -> Vec<Requirement> {
    let requirement = |it: &skim::Requirement| Requirement {
        key: it.key.owned(),
        operator: it.operator.owned(),
        values: it.values.iter().map(Word::owned).collect(),
    };
    written.iter().map(requirement).collect()
}

fn term(written: &skim::Selector) -> facts::Term {
    facts::Term { labels: requirements(&written.match_expressions), fields: requirements(&written.match_fields) }
}

fn label_selector(written: &skim::Selector) -> Result<Vec<Requirement>, Malformed> {
    let mut all = requirements(&written.match_expressions);
    for requirement in &mut all {
        if !budgets::OPERATORS.contains(&requirement.operator.as_str()) {
            return Err(Malformed::Operator);
        }
        requirement.values.sort_unstable();
        requirement.values.dedup();
    }
    for (key, value) in written.match_labels.iter() {
        all.push(Requirement { key: key.into(), operator: "In".into(), values: vec![value.into()] });
    }
    Ok(all)
}

fn share(written: &Word) -> Result<Share, Malformed> {
    let share = match written.strip_suffix('%') {
        Some(percent) => percent.parse().map(Share::Percent),
        None => written.parse().map(Share::Pods),
    };
    share.map_err(|_| Malformed::Share)
}

fn constraints(spec: &skim::Spec) -> Constraints {
    let has_terms = |affinity: &skim::Required<Vec<_>>| affinity.required.as_ref().is_some_and(|it| !it.is_empty());
    let mut ports = spec.containers.iter().chain(spec.init_containers.iter()).flat_map(|it| it.ports.iter());
    let is_strict = |spread: &skim::Spread| &*spread.when_unsatisfiable != "ScheduleAnyway";
    let is_claim = |volume: &skim::Volume| volume.persistent_volume_claim.is_some() || volume.ephemeral.is_some();
    let mut constraints = Constraints::empty();
    for (constraint, applies) in [
        (Constraints::POD_AFFINITY, has_terms(&spec.affinity.pod_affinity)),
        (Constraints::POD_ANTI_AFFINITY, has_terms(&spec.affinity.pod_anti_affinity)),
        (Constraints::TOPOLOGY_SPREAD, spec.topology_spread_constraints.iter().any(is_strict)),
        (Constraints::HOST_PORT, ports.any(|port| *port.host_port > 0)),
        (Constraints::VOLUME_CLAIM, spec.volumes.iter().any(is_claim)),
        (Constraints::RESOURCE_CLAIM, !spec.resource_claims.is_empty()),
        (Constraints::OTHER_SCHEDULER, !matches!(&*spec.scheduler_name, "" | "default-scheduler")),
    ] {
        if applies {
            constraints |= constraint;
        }
    }
    constraints
}
