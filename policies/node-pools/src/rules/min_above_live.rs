use poolguard_sdk::{Finding, Number, Outcome, Pool, Severity};

use super::facts::{bounds_refuse_new_count, needs_live_count, old_bound};
use super::resizing::reach_minimum;
use super::wording::{SETTLED_BY_LIVE, nodes, over_zones};
use super::{Context, Rule};

pub const RULE: Rule = Rule::for_pools("min-above-live", Severity::Error, check)
    .one_off()
    .replaced_by_if(&["invalid-bounds"], |pool, _| pool.max().is_below(pool.min()))
    .summary("An update raises the minimum above the count that will be kept.")
    .docs(
        r#"EKS, IONOS, OVH and OpenStack refuse this, after the plan has succeeded. Raising the count in the
configuration does not help while it is ignored. Scale the pool by hand first, or lift the ignore
for one apply, with the count set to the larger of the live count and the new minimum. OpenStack
takes the bounds before the count, so there the count has to rise in an earlier apply.

Elsewhere it is a note. An Auto Scaling group and DigitalOcean grow to fit. GKE, AKS and Cluster API
accept it and add no nodes until pods need them."#,
    );

fn is_raised_above_count(pool: &Pool) -> bool {
    let is_raised = |old: Number| old.known().is_none() || old.is_below(pool.min());
    old_bound(pool, |old| old.min).is_some_and(is_raised) && kept(pool).is_below(pool.min())
}

/// The lowest count that the new bounds have to hold.
fn kept(pool: &Pool) -> Number {
    let grows_later = pool.size_before().is_below(pool.planned()) && pool.details().bounds_go_first;
    if grows_later { pool.size_before() } else { pool.planned() }
}

fn undecided(pool: &Pool) -> Option<Finding> {
    let is_raised = old_bound(pool, |old| old.min)?.is_below(pool.min());
    let may_fail = pool.behaviour.min_above_live == Outcome::Refused && pool.planned() == Number::Unknown;
    if !is_raised || !may_fail || !needs_live_count(pool) {
        return None;
    }
    let message =
        format!("the minimum rises to {}, which is refused if fewer nodes run; {SETTLED_BY_LIVE}", pool.min());
    Some(pool.finding(message).at(&pool.paths.min).severity(Severity::Note))
}

pub fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    if !is_raised_above_count(pool) {
        return undecided(pool);
    }
    let min = pool.min().known()?;
    let outcome = if bounds_refuse_new_count(pool) { Outcome::Refused } else { pool.behaviour.min_above_live };
    let (consequence, severity) = match outcome {
        Outcome::Refused => (", so the apply will fail", Severity::Error),
        Outcome::Resized => (", so the pool will grow to fit", Severity::Note),
        Outcome::Accepted => ("; no node is added until pods need one", Severity::Note),
        Outcome::Unverified => ("", Severity::Note),
    };
    let (kept, spread) = (nodes(pool, kept(pool)), over_zones(pool));
    let message = format!("the minimum rises to {min}, above the {kept} kept{spread}{consequence}");
    let finding = pool.finding(message).at(&pool.paths.min).severity(severity);
    Some(Finding { help: reach_minimum(pool, min, outcome), ..finding })
}
