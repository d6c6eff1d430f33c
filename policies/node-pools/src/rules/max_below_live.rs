use poolguard_sdk::{Finding, Number, Outcome, Pool, Severity};

use super::facts::{bounds_refuse_new_count, fewest_before, needs_live_count, old_bound};
use super::resizing::reach_maximum;
use super::wording::{SETTLED_BY_LIVE, nodes, over_zones};
use super::{Context, Rule};

pub const RULE: Rule = Rule::for_pools("max-below-live", Severity::Warning, check)
    .one_off()
    .replaced_by_if(&["invalid-bounds"], |pool, _| pool.max().is_below(pool.min()))
    .summary("An update lowers the maximum below the count that will be kept.")
    .docs(
        r#"EKS, IONOS, OVH and OpenStack refuse this, which makes it an error. An Auto Scaling group and
DigitalOcean remove the extra nodes at once. For the others the outcome is not established.

Keep the maximum until the pool has shrunk. Leave that to the autoscaler, or drain each node before you
remove it: EKS and Auto Scaling groups drain none for a lower size."#,
    );

fn is_lowered_below_count(pool: &Pool) -> bool {
    let is_lowered = |old: Number| old.known().is_none() || pool.max().is_below(old);
    old_bound(pool, |old| old.max).is_some_and(is_lowered) && pool.max().is_below(kept(pool))
}

/// The highest count that the new bounds have to hold. Where that is not known, the fewest that it can be.
fn kept(pool: &Pool) -> Number {
    match pool.planned() {
        Number::Unknown => {
            let fewest = fewest_before(pool).or_else(|| pool.before.as_ref()?.min.known());
            fewest.map_or(Number::Unknown, Number::Known)
        }
        planned if planned.is_below(pool.size_before()) && pool.details().bounds_go_first => pool.size_before(),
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

pub fn check(pool: &Pool, _: &Context) -> Option<Finding> {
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
    let (kept, spread) = (kept(pool), over_zones(pool));
    let message = format!("the maximum falls to {max}, below the {} kept{spread}{consequence}", nodes(pool, kept));
    Some(pool.finding(message).at(&pool.paths.max).severity(severity).help(reach_maximum(pool, max, kept.known()?)))
}
