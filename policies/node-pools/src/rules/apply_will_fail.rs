use poolguard_sdk::{Action, Finding, HazardKind, Outcome, Pool, Severity};

use super::facts::refuses_new_count;
use super::{Context, Rule, wording};

pub const RULE: Rule = Rule::for_pools("apply-will-fail", Severity::Error, check)
    .one_off()
    .replaced_by_if(
        &["autoscaler-reverted", "count-not-ignored", "invalid-bounds", "min-above-live", "max-below-live"],
        reports_same_refusal,
    )
    .summary("The provider will refuse this apply, for a reason that no other rule covers.")
    .docs(
        r#"The change looks valid, and then the apply stops halfway or the controller stalls. This covers:

- an edit of a field that is immutable, or for which a controller would have to replace the pool;
- an AKS change that rotates the pool, with no `temporary_name_for_rotation`;
- a new GKE pool with both `initial_node_count` and `node_count`;
- GKE per-zone limits beside total limits;
- a count, new or kept, that is refused beside unchanged bounds, and replacing a protected pool."#,
    );

pub fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    refused_by_provider(pool)
        .or_else(|| refused_count(pool))
        .or_else(|| refused_kept_count(pool))
        .or_else(|| perhaps_refused(pool))
}

fn perhaps_refused(pool: &Pool) -> Option<Finding> {
    let finding = wording::hazard(pool, HazardKind::Refused, "; that fails unless the pool already has this value")?;
    Some(finding.severity(Severity::Note))
}

/// Whether a finding of `rule` on this pool is about the refusal that this rule found.
fn reports_same_refusal(pool: &Pool, rule: &str) -> bool {
    if refused_by_provider(pool).is_some() {
        return false;
    }
    // Unpinning a count that is kept would not bring it within the bounds.
    let is_about_pinning = ["autoscaler-reverted", "count-not-ignored"].contains(&rule);
    !is_about_pinning || refused_count(pool).is_some()
}

fn refused_by_provider(pool: &Pool) -> Option<Finding> {
    if let Some(refusal) = pool.hazards.iter().find(|hazard| hazard.kind == HazardKind::Refused && hazard.certain) {
        return Some(wording::report(pool, refusal, ""));
    }
    if pool.action != Action::CreateThenDelete {
        return None;
    }
    wording::hazard(pool, HazardKind::Protected, "")
}

/// Some providers send the count with every update, even one that has left the bounds.
fn refused_kept_count(pool: &Pool) -> Option<Finding> {
    let (kept, min, max) = (pool.planned(), pool.min(), pool.max());
    let outcome = if kept.is_below(min) { pool.behaviour.min_above_live } else { pool.behaviour.max_below_live };
    let is_sent = pool.action == Action::Update && pool.count.changes.is_no();
    if !is_sent || !pool.excludes(kept) || outcome != Outcome::Refused {
        return None;
    }
    let message =
        format!("the update sends the {} kept, which bounds of {min} to {max} refuse", wording::nodes(pool, kept));
    let help =
        format!("Widen the bounds{} to hold {}.", wording::in_its_entry(pool), wording::size(pool, kept.known()?));
    Some(pool.finding(message).at(&pool.count.path).help(help))
}

fn refused_count(pool: &Pool) -> Option<Finding> {
    let finding = if pool.behaviour.count_pinned == Outcome::Refused && pool.count.configured.is_yes() {
        pool.finding("a count beside an autoscaler bound is refused").help("Remove the count.")
    } else if refuses_new_count(pool) {
        let (change, min, max) = (wording::live_to_planned(pool), pool.min(), pool.max());
        pool.finding(format!("the provider refuses this count with bounds of {min} to {max}: {change}"))
            .help("Keep the count as it is, or change the bounds to hold it.")
    } else {
        return None;
    };
    Some(finding.at(&pool.count.path))
}
