//! Joins a MachinePool, which holds the count and the version, to the object that holds the rest.

use poolguard_sdk::layout::Edits;
use poolguard_sdk::whole::Moment;
use poolguard_sdk::{Action, Answer, Edit, Effect, HazardKind, Number, Pool, Related, Remedy, Resource, json};

use super::infrastructure::PoolKind;
use super::{CONTROLLER, MANAGED_BY, declare, infrastructure_of, refusals};
use crate::providers::manifests::declared;
use crate::providers::manifests::paired::Controller;
use crate::providers::terraform::aks;

/// The pools of a MachinePool that names an object of this kind.
pub fn pools(object: &Resource, kind: &'static PoolKind) -> Vec<Pool> {
    let edits = Edits {
        resize_drain: kind.layout.edits.resize_drain,
        delete_drain: kind.layout.edits.delete_drain,
        ..kind.machine_pool_edits
    };
    let controller = Controller { edits: &edits, reads_related: true, ..CONTROLLER };
    let mut pools = controller.pools(object, |version| vec![declare(version, |pool| join(pool, version, kind))]);
    for pool in &mut pools {
        // The cloud drains a managed pool.
        pool.update_in_dump(|in_dump| in_dump.blocked_drain = kind.layout.nodes.blocked_drain);
        pool.hazards.extend(refusals::last_system_pool(object));
    }
    if matches!(object.action, Action::Create | Action::Delete) {
        return pools;
    }
    if let Some(backing) = infrastructure_of(object).one() {
        for pool in &mut pools {
            pool.record_edits(kind.layout.edits.find_in_related(&backing, "spec"), Default::default);
            if let Some(mut edit) = refusals::switched_launch_template(&backing) {
                edit.path = backing.path_from_outside(&edit.path);
                edit.summary = format!("in {}, {}", backing.address, edit.summary);
                pool.record_edits(vec![edit], Default::default);
            }
            set_pace(pool, &backing, kind);
        }
    }
    pools
}

/// The pools of an object of this kind that no MachinePool of the run names.
pub fn alone(backing: &Resource, kind: &'static PoolKind) -> Vec<Pool> {
    let controller = Controller { edits: kind.layout.edits, dropped_count: None, ..CONTROLLER };
    let mut pools = controller.pools(backing, |version| {
        let mut pool = declared::pool(&kind.layout, version, "", version.after());
        describe_pace(&mut pool, version, kind);
        pool.count.configured = Answer::No;
        if let Some(after) = &mut pool.after {
            after.count = Number::Unknown;
        }
        vec![pool]
    });
    for pool in &mut pools {
        pool.record_edits(refusals::switched_launch_template(backing).into_iter().collect(), Default::default);
        set_pace(pool, backing, kind);
    }
    pools
}

fn describe_pace(pool: &mut Pool, backing: &Resource, kind: &PoolKind) {
    pool.update_profile(Moment::After, |profile| {
        (kind.roll)(backing.after().get("spec")).unwrap_or_default().describe(profile);
    });
}

fn set_pace(pool: &mut Pool, backing: &Resource, kind: &PoolKind) {
    if pool.hazard(HazardKind::RollsNodes).is_none() {
        return;
    }
    let pace = (kind.roll)(backing.after().get("spec"));
    if pace.is_none() {
        pool.hazards.retain(|hazard| hazard.kind != HazardKind::RollsNodes);
    }
    pool.update_details(|details| match (pace, &mut details.roll) {
        (Some(pace), Some(roll)) => {
            (roll.unavailable, roll.surge, roll.drain) = (pace.unavailable, pace.surge, pace.drain)
        }
        _ => {
            details.roll = None;
            details.edits.retain(|edit| !matches!(edit.effect, Effect::Rolls | Effect::RollsUnexpectedly));
        }
    });
}

fn join(pool: &mut Pool, machine_pool: &Resource, kind: &PoolKind) {
    let Some(after) = &mut pool.after else { return };
    // The size annotations, where there are any, are what the autoscaler goes by.
    let has_annotations = after.max != Number::Unset;
    let backing = match infrastructure_of(machine_pool) {
        Related::One(backing) => backing,
        Related::Undecided if after.autoscaled.is_no() => {
            (after.autoscaled, after.max) = (Answer::Unknown, Number::Unknown);
            return;
        }
        Related::Missing | Related::Undecided => return,
    };
    let mut state = kind.layout.state(backing.after(), Number::Unknown);
    if let Some(bounds) = kind.unwritten_bounds
        && [state.min, state.max] == [Number::Unset; 2]
    {
        [state.min, state.max] = bounds.map(Number::Known);
    }
    after.machine_type = state.machine_type;
    kind.layout.describe(pool, Moment::After, backing.after());
    describe_pace(pool, &backing, kind);
    let Some(after) = pool.after.as_mut().filter(|_| !has_annotations) else { return };
    after.autoscaled = after.autoscaled.or(state.autoscaled);
    if kind.enforces_replicas || !state.autoscaled.is_no() {
        (after.min, after.max) = (state.min, state.max);
    }
    if !kind.enforces_replicas {
        pool.count.exempt = pool.count.exempt.or(state.autoscaled);
    }
    pool.paths.min = backing.path_from_outside(kind.layout.min);
    pool.paths.max = backing.path_from_outside(kind.layout.max);
    pool.behaviour = kind.layout.behaviour;
    aks::apply_mode(pool, backing.after().get("spec.mode"));
    pool.count.remedy = Remedy {
        help: "Keep `replicas`, without which the pool goes to 1 node, and add:\n\n\
               metadata:\n  annotations:\n    cluster.x-k8s.io/replicas-managed-by: external-autoscaler"
            .into(),
        fix: vec![Edit::set(MANAGED_BY, &json!("external-autoscaler"))],
    };
    if machine_pool.after().get(MANAGED_BY).is_set().is_yes() {
        pool.count.remedy.fix.clear();
    }
}
