use poolguard_sdk::{Action, Finding, HazardKind, Outcome, Pool, Severity};

use super::facts::refuses_new_count;
use super::{
    Context, Rule, autoscaler_reverted, count_not_ignored, invalid_bounds, max_below_live, min_above_live, wording,
};

pub const RULE: Rule = Rule::for_pools("apply-will-fail", Severity::Error, check)
    .one_off()
    .summary("The provider will refuse this apply, for a reason that no other rule covers.")
    .docs(
        r#"The plan succeeds, and the apply stops halfway. This covers:

- an AKS change that rotates the pool, with no `temporary_name_for_rotation`;
- a new GKE pool with both `initial_node_count` and `node_count`;
- GKE per-zone limits beside total limits;
- a count that is refused beside unchanged bounds, and replacing a protected pool."#,
    );

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    wording::hazard(pool, HazardKind::Refused, "")
        .or_else(|| {
            wording::hazard(pool, HazardKind::Protected, "").filter(|_| pool.action == Action::CreateThenDelete)
        })
        .or_else(|| refused_count(pool))
}

fn refused_count(pool: &Pool) -> Option<Finding> {
    let finding = if pool.behaviour.count_pinned == Outcome::Refused && pool.count.configured.is_yes() {
        pool.finding("a count beside an autoscaler bound is refused").help("Remove the count, or the bounds.")
    } else if refuses_new_count(pool) {
        let (change, min, max) = (wording::live_to_planned(pool), pool.min(), pool.max());
        pool.finding(format!("the provider refuses this count with bounds of {min} to {max}: {change}"))
            .help("Keep the count as it is, or change the bounds to hold it.")
    } else {
        return None;
    };
    let others = [
        autoscaler_reverted::fires,
        count_not_ignored::fires,
        invalid_bounds::fires,
        min_above_live::fires,
        max_below_live::fires,
    ];
    (!others.iter().any(|fires| fires(pool))).then(|| finding.at(&pool.count.path))
}
