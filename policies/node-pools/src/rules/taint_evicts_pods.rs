use poolguard_sdk::{Action, Effect, Finding, Pool, Severity};

use super::facts::has_live_nodes;
use super::wording::{nodes_before, on_module_call};
use super::{Context, Rule};

pub const RULE: Rule = Rule::for_pools("taint-evicts-pods", Severity::Warning, check)
    .one_off()
    .summary("An update adds a `NoExecute` taint to running nodes.")
    .docs(
        r#"The taint reaches all the nodes together, and every pod that does not tolerate it is evicted at once, with
no regard for PodDisruptionBudgets. A new value for such a taint counts too.

Add it as `NoSchedule` first, and move the pods away with `kubectl drain` or a rollout. It is a note where
the pool may have no nodes, or may have had the taint already."#,
    );

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    if pool.action != Action::Update {
        return None;
    }
    let edit = pool.details().edits.into_iter().find(|edit| edit.effect == Effect::EvictsPods)?;
    let has_nodes = has_live_nodes(pool);
    if has_nodes.is_no() {
        return None;
    }
    let nodes = if has_nodes.is_yes() { nodes_before(pool) } else { "any nodes that the pool has".into() };
    let message = format!("{} to {nodes}, which evicts at once every pod there with no toleration", edit.summary);
    let help = format!(
        "Add it with the effect that only stops scheduling{}. Once the pods that do not tolerate it have moved, \
         change the effect and waive this finding.",
        on_module_call(pool)
    );
    let finding = pool.finding(message).at(&edit.path).help(help);
    Some(if edit.certain && has_nodes.is_yes() { finding } else { finding.severity(Severity::Note) })
}
