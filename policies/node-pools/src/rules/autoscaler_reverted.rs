use poolguard_sdk::{Action, Answer, Finding, Number, Outcome, Pool, Severity};

use super::facts::{had_equal_bounds, is_smallest_move_into_bounds, refuses_new_count, unpin};
use super::wording::{SETTLED_BY_LIVE, live_to_planned};
use super::{Context, Rule};

pub const RULE: Rule = Rule::for_pools("autoscaler-reverted", Severity::Error, check)
    .one_off()
    .summary("The apply moves an autoscaled pool off its live count.")
    .docs(
        r#"The autoscaler sized the pool for its load, and this apply puts the configured count back. Going
down evicts running pods, and is an error. Going up is a warning, unless the provider refuses it.

The smallest move into new bounds is not reported. A masked count that changes is an error without
numbers.

Stop enforcing the count. In Terraform, leave it out where the provider allows, or ignore it:

```hcl
lifecycle {
  ignore_changes = [scaling_config[0].desired_size]
}
```

In Crossplane, move it to `initProvider`. `poolguard fix` makes these edits."#,
    );

fn moves_off_live_count(pool: &Pool) -> bool {
    let stays = pool.live().known().is_some() && pool.live() == pool.planned();
    pool.action == Action::Update
        && pool.autoscaled().is_yes()
        && pool.count.changes.is_yes()
        && !had_equal_bounds(pool)
        && !stays
        && !is_smallest_move_into_bounds(pool)
}

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    if pool.count.changes != Answer::No && pool.details().from_file {
        return without_live_count(pool);
    }
    if !moves_off_live_count(pool) {
        return undecided(pool).map(|finding| finding.at(&pool.count.path).severity(Severity::Note));
    }
    let (is_refused, change) = (refuses_new_count(pool), live_to_planned(pool));
    let message = if [pool.live(), pool.planned()].contains(&Number::Unknown) {
        "this apply changes an autoscaled pool's count, which is masked".into()
    } else if is_refused {
        format!("the provider refuses this change to an autoscaled pool: {change}")
    } else if pool.behaviour.count_differs == Outcome::Unverified {
        format!("this apply sends an autoscaled pool another count: {change}")
    } else {
        format!("this apply undoes the autoscaler: {change}")
    };
    let grows = pool.live().is_below(pool.planned());
    let severity = if grows && !is_refused { Severity::Warning } else { Severity::Error };
    Some(pool.finding(message).at(&pool.count.path).severity(severity).remedy(&unpin(pool)))
}

fn without_live_count(pool: &Pool) -> Option<Finding> {
    if !pool.autoscaled().is_yes() || !pool.before.as_ref()?.autoscaled.is_yes() {
        return None;
    }
    let message = format!("the new count may move an autoscaled pool off its live one; {SETTLED_BY_LIVE}");
    Some(pool.finding(message).at(&pool.count.path).severity(Severity::Note))
}

fn undecided(pool: &Pool) -> Option<Finding> {
    match (pool.autoscaled(), pool.count.changes) {
        (Answer::Yes, Answer::Unknown) => {
            Some(pool.finding(
                "this apply may move an autoscaled pool off its live count; one of the two numbers is not known",
            ))
        }
        (Answer::Unknown, Answer::Yes) if pool.planned().is_below(pool.live()) => Some(
            pool.finding(format!("{}, and nothing shows whether an autoscaler runs", live_to_planned(pool)))
                .help("List its address under `autoscaled` or `not_autoscaled` in `[settings.node-pools]`."),
        ),
        _ => None,
    }
}
