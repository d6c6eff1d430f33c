use poolguard_sdk::{Action, Finding, Number, Pool, Severity};

use super::facts::needs_live_count;
use super::wording::{SETTLED_BY_LIVE, in_its_entry, live_to_planned, size};
use super::{Context, Rule};

pub const RULE: Rule = Rule::for_pools("autoscaling-off-shrinks", Severity::Error, check)
    .one_off()
    .summary("The apply turns autoscaling off, and the fixed count is below the live one.")
    .docs(
        r#"The count in the configuration was a starting size while the autoscaler ran. With autoscaling off
it becomes the size, and the extra nodes go at once.

Turn autoscaling off at the live count, and lower the count in a later apply. With only an earlier
file to go by, it is a warning when the count is below the old maximum. Scaleway sends the
count only when it is edited, so there the nodes go at the next apply."#,
    );

fn below_old_maximum(pool: &Pool) -> Option<Finding> {
    let (planned, max) = (pool.planned().known()?, pool.before.as_ref()?.max.known()?);
    if planned >= max {
        return None;
    }
    let mut message = format!("turning autoscaling off fixes at {planned} a pool that may have grown to {max}");
    let mut severity = Severity::Note;
    if needs_live_count(pool) {
        (message, severity) = (format!("{message}; {SETTLED_BY_LIVE}"), Severity::Warning);
    }
    Some(pool.finding(message).at(&pool.count.path).severity(severity).help(help(pool, "the live count")))
}

fn help(pool: &Pool, size: &str) -> String {
    let bounds = if pool.has_equal_bounds() { "the size and both bounds" } else { "the size" };
    format!("Fix {bounds} at {size}{} for this apply, and go lower in later ones.", in_its_entry(pool))
}

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    // Inverted bounds leave an autoscaler no room either, but they are never applied.
    let turns_off =
        pool.before.as_ref()?.autoscaled.is_yes() && pool.autoscaled().is_no() && !pool.max().is_below(pool.min());
    if pool.action != Action::Update || !turns_off {
        return None;
    }
    if pool.size_before() == Number::Unknown {
        return below_old_maximum(pool);
    }
    if !pool.planned().is_below(pool.size_before()) {
        return None;
    }
    let when = if pool.count.changes.is_no() && !pool.details().from_file { " at the next apply" } else { "" };
    let message = format!("turning autoscaling off shrinks the pool{when}: {}", live_to_planned(pool));
    Some(pool.finding(message).at(&pool.count.path).help(help(pool, &size(pool, pool.size_before().known()?))))
}
