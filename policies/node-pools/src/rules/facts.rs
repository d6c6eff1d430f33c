//! Questions that several rules ask.

use poolguard_sdk::{Action, Answer, CountAttribute, Number, Origin, Outcome, Pool, Remedy};

/// Whether the pool runs nodes now. A count of 0 over several zones is a rounded-down mean.
pub fn has_live_nodes(pool: &Pool) -> Answer {
    let Some(before) = &pool.before else {
        return Answer::No;
    };
    let Some(count) = pool.size_before().known() else {
        let details = pool.details();
        let had_count = !details.from_file && pool.count.before.known() > Some(0);
        let must_have_some = before.min.known() > Some(0) || had_count || details.assumed_nodes;
        return if must_have_some { Answer::Yes } else { Answer::Unknown };
    };
    if count == 0 && before.zones.known() > Some(1) && before.count.known().is_some() {
        return Answer::Unknown;
    }
    (count > 0).into()
}

/// The fewest nodes that the pool has before the change: its size, or else the minimum in its earlier file.
pub fn fewest_before(pool: &Pool) -> Option<u32> {
    if let Some(size) = pool.size_before().known() {
        return Some(size);
    }
    if pool.details().from_file { pool.before.as_ref()?.min.known() } else { None }
}

/// Whether the pool's size is unknown only because the run has a file, and no live object.
pub fn needs_live_count(pool: &Pool) -> bool {
    pool.size_before() == Number::Unknown && pool.details().from_file
}

/// No autoscaler chose the live count of such a pool.
pub fn had_equal_bounds(pool: &Pool) -> bool {
    pool.before.as_ref().is_some_and(|before| before.min.known().is_some() && before.min == before.max)
}

/// Whether the apply moves the count just far enough to be within the bounds.
pub fn is_smallest_move_into_bounds(pool: &Pool) -> bool {
    let (live, planned) = (pool.live(), pool.planned());
    let nearest = if live.is_below(pool.min()) { pool.min() } else { pool.max() };
    let step = pool.after.as_ref().and_then(|after| after.zones.known()).unwrap_or(1);
    let distance = planned.known().zip(nearest.known()).map(|(planned, bound)| planned.abs_diff(bound));
    pool.excludes(live) && !pool.excludes(planned) && distance.is_some_and(|distance| distance < step)
}

/// Whether the provider refuses this update for the count that it sends.
pub fn refuses_new_count(pool: &Pool) -> bool {
    let refuses_change = pool.behaviour.count_differs == Outcome::Refused && pool.autoscaled().is_yes();
    pool.count.changes.is_yes() && refuses_change || bounds_refuse_new_count(pool)
}

/// Whether the new count is refused for being outside the bounds, and not merely for being new.
pub fn bounds_refuse_new_count(pool: &Pool) -> bool {
    pool.count.changes.is_yes()
        && pool.behaviour.count_differs != Outcome::Refused
        && pool.behaviour.count_outside_bounds == Outcome::Refused
        && pool.excludes(pool.planned())
}

/// Whether the configuration decides the count, so that a resize by hand would not last.
pub fn is_enforced(pool: &Pool) -> bool {
    pool.count.changes.is_yes() || pool.count.configured.is_yes() && pool.count.exempt.is_no()
}

/// A bound before this update, or `None` if this is no update. It is unknown where a status does not show it.
pub fn old_bound(pool: &Pool, bound: impl Fn(&poolguard_sdk::PoolState) -> Number) -> Option<Number> {
    if pool.action != Action::Update {
        return None;
    }
    pool.before.as_ref().map(bound)
}

/// The remedy for a pinned count. It is only advice where applying it would swallow an intended
/// change, or keep a count that the new bounds exclude.
pub fn unpin(pool: &Pool) -> Remedy {
    let count = &pool.count;
    let was_autoscaled = pool.before.as_ref().is_some_and(|before| before.autoscaled.is_yes());
    let is_edit = may_be_intended(pool) || !was_autoscaled;
    let bounds_may_refuse =
        pool.behaviour.count_outside_bounds == Outcome::Refused && [pool.min(), pool.max()].contains(&Number::Unknown);
    let is_safe = match count.changes {
        Answer::No => true,
        Answer::Yes => !is_edit && !bounds_may_refuse && pool.live().known().is_some() && !pool.excludes(pool.live()),
        Answer::Unknown => false,
    };
    if is_safe {
        return count.remedy.clone();
    }
    let cost = if pool.planned().is_below(pool.live()) { ", at the cost of nodes that may not be drained" } else { "" };
    let bounds = if pool.excludes(pool.live()) { " If not, keep bounds that hold the live count." } else { "" };
    Remedy::advice(format!(
        "If this change of the count is intended, apply it first{cost}.{bounds} {}",
        count.remedy.help
    ))
}

/// Whether somebody may have meant the move from the live count to the configured one.
fn may_be_intended(pool: &Pool) -> bool {
    if pool.origin == Origin::Plan {
        return !is_drift_alone(&pool.count);
    }
    // A manifest shows no drift. A count below the live one is taken for a starting size that the pool outgrew.
    !pool.count.after.is_below(pool.count.before)
}

/// Whether the count was changed outside Terraform, and the configuration was not.
pub fn is_drift_alone(count: &CountAttribute) -> bool {
    count.drifted() && count.stored == count.after
}

/// The remedy for a pinned initial count. It is only advice where applying it would swallow an edit.
pub fn unpin_initial(count: &CountAttribute) -> Remedy {
    if count.forces_replacement && !is_drift_alone(count) {
        return Remedy::advice(&count.remedy.help);
    }
    count.remedy.clone()
}
