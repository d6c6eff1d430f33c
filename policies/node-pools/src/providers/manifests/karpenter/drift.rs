//! The edits that drift a NodePool's nodes, and the pace at which those are replaced.

use poolguard_sdk::layout::{Edits, LeftOut};
use poolguard_sdk::{
    Amount, Attr, Drain, EditedAttribute, Effect, HazardKind, Pool, Reach, Resource, Roll, Value, dump,
};

use super::budgets::{Budgets, DRIFTED};
use super::spelling::{Respelled, is_beta};
use super::{AUTO_MODE_CLASS, POOL_LABEL, node_class, requirements};
use crate::providers::manifests::flux;

pub const REQUIREMENTS: &str = "spec.template.spec.requirements";

const TEMPLATE: Edits = Edits {
    rolls: &[node_class::NAME, "spec.template.spec.kubelet"],
    rolls_unexpectedly: &[
        "spec.template.metadata.labels",
        "spec.template.metadata.annotations",
        "spec.template.spec.taints",
        "spec.template.spec.startupTaints",
        "spec.template.spec.expireAfter",
        "spec.template.spec.terminationGracePeriod",
    ],
    refused: &["spec.template.spec.nodeClassRef.group", "spec.template.spec.nodeClassRef.kind"],
    left_out: LeftOut::Empty,
    defaults: &[("spec.template.spec.expireAfter", r#""720h""#)],
    ..Edits::NONE
};

#[derive(Default)]
pub struct Drift {
    /// Edits that reach every node, or are refused.
    pub of_all: Vec<EditedAttribute>,
    /// Edits that reach only the nodes that no longer match.
    pub of_mismatched: Vec<EditedAttribute>,
}

impl Drift {
    pub fn is_empty(&self) -> bool {
        self.of_all.is_empty() && self.of_mismatched.is_empty()
    }

    fn edits(&mut self) -> impl Iterator<Item = &mut EditedAttribute> {
        self.of_all.iter_mut().chain(&mut self.of_mismatched)
    }

    pub fn record(mut self, pool: &mut Pool, budgets: Attr) {
        if self.is_empty() {
            return;
        }
        // Where the size is not known, it only serves to rank counts against percentages.
        let size = pool.size_before().known().unwrap_or(100);
        let cap = Budgets::read(budgets).map(|budgets| budgets.loosest_cap(DRIFTED, size));
        if cap.is_some_and(|cap| cap.of(size) == 0) {
            for edit in self.edits().filter(|edit| edit.effect != Effect::Refused) {
                edit.summary += " (a budget of 0 holds drift back for now)";
                edit.certain = false;
            }
        }
        self.record_with_cap(pool, cap);
    }

    pub fn record_at_unknown_pace(self, pool: &mut Pool) {
        self.record_with_cap(pool, None);
    }

    fn record_with_cap(mut self, pool: &mut Pool, cap: Option<Amount>) {
        let reaches_all = self.of_mismatched.is_empty() || self.of_all.iter().any(|edit| edit.certain);
        let reach = if reaches_all { Reach::All } else { Reach::Mismatched };
        if !reaches_all {
            self.of_all.splice(..0, self.of_mismatched);
        }
        pool.record_edits(self.of_all, || Roll { reach, unavailable: cap, drain: Drain::Proper, ..Roll::default() });
        for hazard in pool.hazards.iter_mut().filter(|hazard| hazard.kind == HazardKind::RollsNodes) {
            hazard.remedy.help = "Check the NodePool's `disruption.budgets` and the PodDisruptionBudgets first.".into();
        }
    }
}

/// What the change of a NodePool, and of the class that it names, does to its running nodes.
pub fn of_pool(pool: &Resource, declared: &mut Pool) -> Drift {
    let (mut drift, mut mismatched) = (Drift::default(), None);
    if pool.before().is_set().is_no() {
        return drift;
    }
    if !pool.is_unchanged() && !flux::keeps_edits_out(pool) {
        let versions = respelled(pool);
        drift.of_all = versions.edits(&TEMPLATE);
        // A reference that is not known yet is hardly ever to another kind of class.
        drift.of_all.retain(|edit| edit.certain || edit.effect != Effect::Refused);
        mismatched = add_narrowing(&versions, declared, &mut drift);
    }
    if let Some(class) = node_class::of_pool(pool) {
        let mut of_class = node_class::drift(&class);
        for edit in of_class.edits() {
            edit.path = class.path_from_outside(&edit.path);
            edit.summary = format!("in {}, {}", class.address, edit.summary);
        }
        drift.of_all.extend(of_class.of_all);
        drift.of_mismatched.extend(of_class.of_mismatched);
    }
    // Any other edit may drift more nodes.
    if drift.of_mismatched.len() == 1 && drift.of_all.iter().all(|edit| edit.effect == Effect::Refused) {
        declared.update_in_dump(|in_dump| in_dump.mismatched = mismatched);
    }
    drift
}

fn respelled(pool: &Resource) -> Respelled {
    let mut versions = Respelled::new(pool);
    for pointer in ["/spec/template/spec/nodeClassRef/group", "/spec/template/spec/nodeClassRef/kind"] {
        if versions.any_lacks(pointer) {
            versions.ignore(pointer);
        }
    }
    // In `v1`, `kubelet` is in the class and `expireAfter` is in the template.
    if !versions.each().all(|version| is_beta(version)) {
        versions.ignore("/spec/template/spec/kubelet");
        for version in versions.each().filter(|version| is_beta(version)) {
            let expiry = version["spec"]["disruption"]["expireAfter"].clone();
            if let Some(Value::Object(template)) = version.pointer_mut("/spec/template/spec") {
                template.insert("expireAfter".into(), expiry);
            }
        }
    }
    if node_class::kind(pool) == Some(AUTO_MODE_CLASS) {
        // EKS is said to fill in these defaults, so writing them out may change nothing.
        for (pointer, default) in
            [("/spec/template/spec/expireAfter", "336h"), ("/spec/template/spec/terminationGracePeriod", "24h")]
        {
            if versions.each().all(|version| version.pointer(pointer).is_none_or(|value| value == default)) {
                versions.ignore(pointer);
            }
        }
    }
    versions
}

/// Gives the ids of the nodes that the narrowing drifts, where those are only some and a dump shows them.
fn add_narrowing(versions: &Respelled, pool: &Pool, drift: &mut Drift) -> Option<Vec<u32>> {
    let [old, new] = versions.old_and_new(REQUIREMENTS);
    let [labels, _] = versions.old_and_new("spec.template.metadata.labels");
    let narrowed = requirements::narrowed(old, new, labels)?;
    let mut mismatched = None;
    if let Some(name) = pool.name().filter(|_| !narrowed.drifts_all && pool.in_dump().is_some()) {
        mismatched = requirements::mismatched(new, narrowed.key, &dump::nodes_with(POOL_LABEL, name));
    }
    if mismatched.as_ref().is_some_and(Vec::is_empty) {
        return None;
    }
    let (list, summary) = if narrowed.drifts_all {
        (&mut drift.of_all, format!("no running node meets the new requirement on `{}`", narrowed.key))
    } else {
        (&mut drift.of_mismatched, format!("the requirement on `{}` is narrowed", narrowed.key))
    };
    let path = format!("{REQUIREMENTS}[{}]", narrowed.index);
    list.push(EditedAttribute { path, summary, effect: Effect::Rolls, certain: true });
    mismatched
}
