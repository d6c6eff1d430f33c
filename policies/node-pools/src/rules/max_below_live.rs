use poolguard_sdk::{Finding, Number, Outcome, Pool, Severity};

use super::facts::{bounds_refuse_new_count, fewest_before, is_enforced, needs_live_count, old_bound};
use super::wording::{SETTLED_BY_LIVE, nodes, on_module_call, resize_by_hand};
use super::{Context, Rule};

pub const RULE: Rule = Rule::for_pools("max-below-live", Severity::Warning, check)
    .one_off()
    .replaced_by_if(&["invalid-bounds"], |pool, _| pool.max().is_below(pool.min()))
    .summary("An update lowers the maximum below the count that will be kept.")
    .docs(
        r#"EKS, IONOS and OVH refuse this, which makes it an error. An Auto Scaling group and DigitalOcean
remove the extra nodes at once. For the others the outcome is not established.

Scale the pool down first, at a pace that its workloads can take."#,
    );

fn is_lowered_below_count(pool: &Pool) -> bool {
    let is_lowered = |old: Number| old.known().is_none() || pool.max().is_below(old);
    old_bound(pool, |old| old.max).is_some_and(is_lowered) && pool.max().is_below(kept(pool))
}

/// The count that is kept, or with only a file to go by, the fewest that it can be.
fn kept(pool: &Pool) -> Number {
    match pool.planned() {
        Number::Unknown => fewest_before(pool).map_or(Number::Unknown, Number::Known),
        planned => planned,
    }
}

fn undecided(pool: &Pool) -> Option<Finding> {
    let is_lowered = pool.max().is_below(old_bound(pool, |old| old.max)?);
    if !is_lowered || pool.planned() != Number::Unknown || !needs_live_count(pool) {
        return None;
    }
    let message = format!("the maximum falls to {}, which may be below the live count; {SETTLED_BY_LIVE}", pool.max());
    Some(pool.finding(message).at(&pool.paths.max).severity(Severity::Note))
}

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    if !is_lowered_below_count(pool) {
        return undecided(pool);
    }
    let max = pool.max().known()?;
    let outcome = if bounds_refuse_new_count(pool) { Outcome::Refused } else { pool.behaviour.max_below_live };
    let (consequence, severity) = if outcome == Outcome::Refused {
        (", so the apply will fail", Severity::Error)
    } else if old_bound(pool, |old| old.max) == Some(Number::Unknown) {
        // The maximum may always have been this low.
        ("", Severity::Note)
    } else if outcome == Outcome::Resized {
        (", so the extra ones are removed", Severity::Warning)
    } else {
        ("", Severity::Warning)
    };
    let message = format!("the maximum falls to {max}, below the {} kept{consequence}", nodes(pool, kept(pool)));
    let zones = pool.after.as_ref()?.zones.known().unwrap_or(1).max(1);
    let help = if is_enforced(pool) {
        format!("Lower the count to at most {}{}, or keep a higher maximum.", max / zones, on_module_call(pool))
    } else {
        resize_by_hand(pool, max - max % zones)
    };
    Some(pool.finding(message).at(&pool.paths.max).severity(severity).help(help))
}
