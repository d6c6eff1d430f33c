use poolguard_sdk::{Answer, Finding, Number, Outcome, Pool, Severity};

use super::facts::{had_equal_bounds, refuses_new_count, unpin};
use super::{Context, Rule, wording};

pub const RULE: Rule = Rule::for_pools("count-not-ignored", Severity::Warning, check)
    .replaced_by(&["autoscaler-reverted", "invalid-bounds"])
    .summary("An autoscaled pool's configuration sets the count, and nothing exempts it.")
    .docs(
        r#"Once the autoscaler moves the pool, the next apply or reconcile moves it back. The remedy is the
one for `autoscaler-reverted`, which takes this rule's place when that is already happening.

It is an error where the provider refuses the count, as Cluster API does in a topology. Pools whose
minimum equals their maximum are not reported.

The count is certainly set when the provider requires it, when the plan holds a constant for it,
changes it or knows it on create, or when its expression comes to something other than null.
Anything else gives a note."#,
    );

fn may_be_pinned(pool: &Pool) -> bool {
    // Where only a bound or the switch is unknown, the pool is likely autoscaled. With no bounds it need not be.
    let may_be_autoscaled = pool.autoscaled() == Answer::Unknown && pool.max() != Number::Unset;
    // A fixed pool that is made smaller may be left with room, as EKS demands at 0, and no autoscaler is meant by that.
    let is_fixed_and_shrinks = had_equal_bounds(pool) && pool.planned().is_below(pool.size_before());
    (pool.autoscaled().is_yes() || may_be_autoscaled)
        && !is_fixed_and_shrinks
        && !pool.has_equal_bounds()
        && !pool.count.configured.is_no()
        && !pool.count.exempt.is_yes()
}

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    if !may_be_pinned(pool) {
        return None;
    }
    let is_certain = pool.autoscaled().is_yes() && pool.count.configured.is_yes() && pool.count.exempt.is_no();
    if !is_certain {
        return Some(undecided(pool));
    }
    let size =
        pool.count.after.known().map_or(String::new(), |count| format!(" at {count}{}", wording::each_zone(pool)));
    let is_refused = pool.behaviour.count_pinned == Outcome::Refused || refuses_new_count(pool);
    let later = match pool.behaviour.count_differs {
        Outcome::Refused => "so an apply fails once the autoscaler has moved it",
        Outcome::Unverified => "so it is sent again once the autoscaler has moved it",
        Outcome::Accepted | Outcome::Resized => "so the autoscaler's work will be undone",
    };
    let (consequence, severity) =
        if is_refused { ("which is refused", Severity::Error) } else { (later, Severity::Warning) };
    let message = format!("an autoscaled pool's count is pinned{size}, {consequence}");
    Some(pool.finding(message).at(&pool.count.path).severity(severity).remedy(&unpin(pool)))
}

fn undecided(pool: &Pool) -> Finding {
    if pool.autoscaled() == Answer::Unknown && pool.count.exempt.is_no() {
        let message = "the count is enforced, and whether the pool is autoscaled is not known yet";
        return pool.finding(message).at(&pool.count.path).severity(Severity::Note);
    }
    wording::undecided(pool, &pool.count)
}
