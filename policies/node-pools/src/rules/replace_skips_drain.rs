use poolguard_sdk::{Action, Drain, Finding, Pool, Severity};

use super::facts::{fewest_before, has_live_nodes};
use super::wording::{nodes_before, on_module_call};
use super::{Context, Rule, initial_count_replace};

pub const RULE: Rule = Rule::for_pools("replace-skips-drain", Severity::Note, check)
    .one_off()
    .replaced_by(&["pool-address-moved", "replace-name-collision", "apply-will-fail"])
    .caused_by(&["initial-count-replace"], initial_count_replace::is_only_cause)
    .summary("The successor comes first, and the old pool is then deleted with no regard for PodDisruptionBudgets.")
    .docs(
        r#"There is room for the pods, but they all move together, so a workload can lose every replica for a while.
EKS forces them out after a few minutes, an Auto Scaling group does not drain at all, and GKE heeds budgets
only with `node_drain_config.respect_pdb_during_node_pool_deletion`.

Where that matters, add the successor as a pool of its own, drain the old nodes, and remove the old pool in
a later apply."#,
    );

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    if pool.action != Action::CreateThenDelete || !has_live_nodes(pool).is_yes() {
        return None;
    }
    // A successor that may be too small is for `replace-capacity-gap`.
    if pool.planned().known()? < fewest_before(pool)? {
        return None;
    }
    let how = match pool.details().removal?.drain {
        Drain::Skipped => "with no drain",
        Drain::Forced => "with no regard for PodDisruptionBudgets",
        Drain::Proper | Drain::Unknown => return None,
    };
    let message = format!("once the successor is up, the old pool and its {} are deleted {how}", nodes_before(pool));
    let help = format!(
        "To move the pods gently, add the successor as a pool of its own{}, run `kubectl drain` on each old node, \
         and remove the old pool in a later apply.",
        on_module_call(pool)
    );
    Some(pool.finding(message).at(pool.replace_paths.first().unwrap_or(&pool.path)).help(help))
}
