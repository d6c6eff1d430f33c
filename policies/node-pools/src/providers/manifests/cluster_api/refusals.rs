//! What Cluster API's webhooks refuse, beyond edits of single fields.

use poolguard_sdk::{Action, Answer, Attr, EditedAttribute, Effect, Hazard, HazardKind, Resource};

use super::{INFRASTRUCTURE, LAYOUT, infrastructure_of};

const AZURE: &str = "AzureManagedMachinePool";

/// A MachineDeployment that may neither add a machine nor take one away.
pub fn stalled_strategy(deployment: Attr) -> Option<Hazard> {
    let is_zero = |amount: Attr| amount.number().known() == Some(0) || amount.text() == Some("0%");
    let path = ["spec.rollout.strategy.rollingUpdate", "spec.strategy.rollingUpdate"].into_iter().find(|path| {
        is_zero(deployment.get(path).get("maxSurge")) && is_zero(deployment.get(path).get("maxUnavailable"))
    })?;
    let detail = "`maxSurge` and `maxUnavailable` are both 0, which is refused";
    Some(Hazard::new(HazardKind::Refused, path, detail, "Set `maxSurge` to 1."))
}

/// An AWSManagedMachinePool may edit its launch template, but not gain or lose one.
pub fn switched_launch_template(backing: &Resource) -> Option<EditedAttribute> {
    const TEMPLATE: &str = "spec.awsLaunchTemplate";
    if !backing.kind.ends_with("/AWSManagedMachinePool") || backing.action != Action::Update {
        return None;
    }
    let change = match [backing.before(), backing.after()].map(|version| version.get(TEMPLATE).is_set()) {
        [Answer::No, Answer::Yes] => "added",
        [Answer::Yes, Answer::No] => "removed",
        _ => return None,
    };
    let summary = format!("`awsLaunchTemplate` is {change}");
    Some(EditedAttribute { path: TEMPLATE.into(), summary, effect: Effect::Refused, certain: true })
}

/// An AKS cluster must keep a `System` pool, so its last one can be neither demoted nor deleted.
pub fn last_system_pool(machine_pool: &Resource) -> Option<Hazard> {
    let earlier = machine_pool.earlier_version().or_else(|| machine_pool.live_object())?;
    if earlier.after().get(INFRASTRUCTURE).get("kind").text() != Some(AZURE) || !is_system(&earlier).is_yes() {
        return None;
    }
    let is_deleted = machine_pool.action == Action::Delete;
    if !is_deleted && !is_system(machine_pool).is_no() {
        return None;
    }
    let cluster = earlier.after().get(LAYOUT.cluster).text()?;
    let others = machine_pool.rings(&machine_pool.kind, Some((LAYOUT.cluster, cluster))).flatten();
    let others: Vec<_> =
        others.filter(|other| other.action != Action::Delete && other.may_be_in(machine_pool.namespace())).collect();
    if others.iter().any(|other| !is_system(other).is_no()) {
        return None;
    }
    // A run that holds neither the cluster nor another of its pools may not show them all.
    if others.is_empty() {
        machine_pool.related("cluster.x-k8s.io/Cluster", cluster).one()?;
    }
    let help = "Give another pool `mode: System` first, in a change of its own.";
    if is_deleted {
        let detail = "the cluster's last `System` pool is deleted, which is refused";
        return Some(Hazard::new(HazardKind::Protected, "", detail, help));
    }
    let path = infrastructure_of(machine_pool).one()?.path_from_outside("spec.mode");
    let detail = "the cluster's last `System` pool changes its mode, which is refused";
    Some(Hazard::new(HazardKind::Refused, path, detail, help))
}

fn is_system(machine_pool: &Resource) -> Answer {
    let Some(backing) = infrastructure_of(machine_pool).one() else { return Answer::Unknown };
    match backing.after().get("spec.mode").text() {
        Some("System") => Answer::Yes,
        Some("User") => Answer::No,
        _ => Answer::Unknown,
    }
}
