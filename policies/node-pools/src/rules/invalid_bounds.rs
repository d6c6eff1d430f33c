use poolguard_sdk::{Action, ConcernKind, Finding, HazardKind, Number, Outcome, Pool, Severity};

use super::facts::is_enforced;
use super::{Context, Rule, wording};

pub const RULE: Rule = Rule::for_pools("invalid-bounds", Severity::Error, check)
    .summary("The bounds cannot work, or the provider refuses them or a new pool's count.")
    .docs(
        r#"The plan succeeds, and the apply fails or the autoscaler skips the pool. This covers a minimum above
the maximum, a bound that is not a whole number, a Cluster API minimum with no maximum, a new pool
whose count is outside its bounds, and equal bounds or a minimum of 0 where those are refused.

A manifest, or Terraform source with no plan, may describe a pool that already runs, so a starting
size outside the bounds is a note. So are new bounds of which one is sensitive, since it is masked."#,
    );

pub fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    wording::hazard(pool, HazardKind::MalformedBounds, "")
        .or_else(|| bad_bounds(pool))
        .or_else(|| bad_start(pool))
        .or_else(|| masked_bounds(pool))
}

fn masked_bounds(pool: &Pool) -> Option<Finding> {
    if pool.min() != Number::Unknown && pool.max() != Number::Unknown {
        return None;
    }
    wording::concern(pool, ConcernKind::SensitiveBound, "")
}

fn bad_bounds(pool: &Pool) -> Option<Finding> {
    // An earlier file does not show that the bounds were ever accepted.
    if pool.action == Action::NoOp && !pool.details().from_file {
        return None;
    }
    let (min, max) = (pool.min(), pool.max());
    let are_new = pool.action.creates() || pool.before.as_ref().is_none_or(|old| (old.min, old.max) != (min, max));
    let refuses = |outcome| outcome == Outcome::Refused && (are_new || pool.details().from_file);
    let (message, help) = if max.is_below(min) {
        (format!("the minimum, {min}, is above the maximum, {max}"), "Lower the minimum or raise the maximum")
    } else if pool.has_equal_bounds() && refuses(pool.behaviour.equal_bounds) {
        (
            format!("the provider refuses a minimum and a maximum that are both {min}"),
            "Raise the maximum, or remove autoscaling and set the count to the size that it should keep",
        )
    } else if min == Number::Known(0) && refuses(pool.behaviour.zero_min) {
        ("the provider refuses a minimum of 0".into(), "Set the minimum to 1 or more")
    } else {
        return None;
    };
    Some(pool.finding(message).at(&pool.paths.min).help(format!("{help}{}.", wording::in_its_entry(pool))))
}

fn bad_start(pool: &Pool) -> Option<Finding> {
    if pool.behaviour.count_outside_bounds != Outcome::Refused || !pool.excludes(pool.planned()) {
        return None;
    }
    // An unchanged file may be one that was never accepted.
    let is_unproven = pool.action == Action::NoOp && is_enforced(pool) && pool.details().from_file;
    if !pool.action.creates() && pool.action != Action::Apply && !is_unproven {
        return None;
    }
    let (count, min, max) = (wording::nodes(pool, pool.planned()), pool.min(), pool.max());
    let finding = pool
        .finding(format!("a new pool of {count} is refused, since its bounds are {min} to {max}"))
        .at(&pool.paths.start)
        .help(format!("Set `{}` within the bounds{}.", pool.start_input, wording::in_its_entry(pool)));
    let is_sent = pool.action.creates() || is_enforced(pool);
    Some(if is_sent { finding } else { finding.severity(Severity::Note) })
}
