use poolguard_sdk::{Action, Answer, Finding, HazardKind, Pool, Severity};

use super::facts::has_live_nodes;
use super::{Context, Rule, resizing, wording};

pub const RULE: Rule = Rule::for_pools("pool-destroy", Severity::Warning, check)
    .one_off()
    .replaced_by(&["pool-address-moved", "cluster-destroy"])
    .summary("A pool with live nodes is deleted for good.")
    .docs(
        r#"Its pods need room elsewhere. Drain it first, since a delete or a scale to zero may not. It is an error
where the provider will refuse the delete, and where all the nodes go at once.

With `--base`, removing an object deletes its pool, unless the earlier version tells its controller to
keep the pool, or tells Argo CD or Flux not to prune it.

GKE reports the mean over zones, rounded down, so a count of 0 may hide a few nodes and gives a
note. Forgetting a pool, abandoning it, and cleaning up a deposed one are not reported."#,
    );

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    if pool.action != Action::Delete {
        return None;
    }
    if let Some(refusal) = wording::hazard(pool, HazardKind::Protected, "") {
        return Some(refusal.severity(Severity::Error));
    }
    let details = pool.details();
    let finding = match has_live_nodes(pool) {
        Answer::Yes if details.removal.is_some_and(|removal| removal.all_at_once) => {
            let nodes = pool.live().known().map_or("nodes".into(), |_| wording::nodes_before(pool));
            let message =
                format!("the pool is deleted, and its {nodes} all go at once, whatever its own budgets allow");
            pool.finding(message).severity(Severity::Error)
        }
        Answer::Yes if details.from_file => {
            pool.finding(format!("the pool is deleted, with {}", wording::nodes_before(pool)))
        }
        Answer::Yes => pool.finding(format!("the pool is deleted with {} running", wording::nodes(pool, pool.live()))),
        Answer::Unknown if details.from_file => {
            let message = format!("the pool is deleted, and may have nodes; {}", wording::SETTLED_BY_LIVE);
            pool.finding(message).severity(Severity::Note)
        }
        Answer::Unknown => {
            pool.finding("the pool is deleted, and its count may hide running nodes").severity(Severity::Note)
        }
        Answer::No => return None,
    };
    let stop_growth = if pool.before.as_ref().is_some_and(|before| before.autoscaled.is_yes()) {
        " Keep the autoscaler from adding nodes to it."
    } else {
        ""
    };
    let drain = resizing::drain_all(pool);
    Some(
        finding.help(format!(
            "Check that its pods fit elsewhere.{stop_growth} Then drain it before you apply:\n\n{drain}"
        )),
    )
}
