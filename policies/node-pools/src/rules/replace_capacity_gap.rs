use poolguard_sdk::{Action, Finding, Number, Pool, Severity};

use super::facts::{fewest_before, has_live_nodes, needs_live_count};
use super::wording::{SETTLED_BY_LIVE, each_zone, in_its_entry, live_to_planned, per_zone};
use super::{Context, Rule, initial_count_replace, replace_destroys_first};

pub const RULE: Rule = Rule::for_pools("replace-capacity-gap", Severity::Error, check)
    .one_off()
    .replaced_by(&["pool-address-moved"])
    .caused_by(&["initial-count-replace", "replace-destroys-first"], is_closed_by)
    .summary("A replacement starts with fewer nodes than are live.")
    .docs(
        r#"`ignore_changes` does nothing on create, so the successor starts at the configured size, however
large the old pool had grown. With no count, a GKE pool starts empty, and most others start at their
minimum. The old pool goes before the autoscaler can catch up.

When a change deletes one pool of a cluster and creates one other, the new one counts as its successor.

Raise the starting size for this apply. The help gives the number."#,
    );

fn is_closed_by(pool: &Pool, context: &Context, rule: &str) -> bool {
    if rule == "initial-count-replace" {
        return initial_count_replace::is_only_cause(pool, context, rule);
    }
    // That rule's help gives the starting size, and says nothing of the maximum or of `ignore_changes`.
    replace_destroys_first::gives_starting_size(pool)
        && !pool.max().is_below(pool.size_before())
        && !would_be_enforced(pool)
}

/// Whether giving the starting size would only trade this finding for a pinned count.
fn would_be_enforced(pool: &Pool) -> bool {
    let initial = pool.initial_count.as_ref().filter(|initial| initial.path == pool.paths.start);
    let is_at_risk = initial.is_some() || pool.autoscaled().is_yes();
    is_at_risk && initial.unwrap_or(&pool.count).configured.is_no()
}

fn undecided(pool: &Pool) -> Option<Finding> {
    if !needs_live_count(pool) || !pool.planned().is_below(pool.before.as_ref()?.max) {
        return None;
    }
    let message = format!("the replacement may start smaller: {}; {SETTLED_BY_LIVE}", live_to_planned(pool));
    Some(pool.finding(message).at(&pool.paths.start).severity(Severity::Note))
}

fn check(pool: &Pool, context: &Context) -> Option<Finding> {
    let Some(old) = context.predecessor_of(pool) else { return gap(pool) };
    // That the new pool takes over is inferred, so only a certain gap is worth reporting.
    let mut finding = gap(&as_replacement(old, pool)).filter(|finding| finding.severity.is_none())?;
    let name = if old.path.is_empty() { &old.address } else { old.name().unwrap_or(&old.path) };
    finding.message += &format!("; it takes over from `{name}`, which is deleted");
    Some(finding)
}

/// `new`, as if it replaced `old` at one address.
fn as_replacement(old: &Pool, new: &Pool) -> Pool {
    let mut pool = Pool { action: Action::CreateThenDelete, before: old.before.clone(), ..new.clone() };
    let known = old.details();
    pool.update_details(|details| (details.from_file, details.earlier_size) = (known.from_file, known.earlier_size));
    if let (Some(before), Some(after)) = (&pool.before, &mut pool.after)
        && after.zones == Number::Unknown
    {
        (after.count, after.zones) = (after.count.times(before.zones), before.zones);
        // The maximum may be for each zone or for all.
        if after.zones.known() > Some(1) && !after.max.times(after.zones).is_below(before.count) {
            after.max = Number::Unknown;
        }
    }
    pool
}

fn gap(pool: &Pool) -> Option<Finding> {
    if !pool.action.replaces() || has_live_nodes(pool).is_no() {
        return None;
    }
    let (Some(live), Some(planned)) = (fewest_before(pool), pool.planned().known()) else {
        // A pool with no count starts empty and grows on demand, so there is no gap to measure.
        if pool.details().assumed_nodes {
            return None;
        }
        let message = format!("the replacement may start with less than is live: {}", live_to_planned(pool));
        return Some(pool.finding(message).at(&pool.paths.start).severity(Severity::Note));
    };
    if planned >= live {
        return undecided(pool);
    }
    let room = if pool.max().is_below(pool.size_before()) { ", and raise the maximum to match" } else { "" };
    let ignore = if !would_be_enforced(pool) {
        ""
    } else if pool.remote_module.is_some() {
        ", for this apply only"
    } else {
        ", and list it in `ignore_changes`"
    };
    let help = format!(
        "Start it at the live size{}{}{ignore}{room}:\n\n{} = {}",
        each_zone(pool),
        in_its_entry(pool),
        pool.start_input,
        per_zone(pool, live)
    );
    let old = if pool.details().from_file { "old" } else { "live" };
    let message = format!("the replacement starts smaller than the {old} pool: {}", live_to_planned(pool));
    Some(pool.finding(message).at(&pool.paths.start).help(help))
}
