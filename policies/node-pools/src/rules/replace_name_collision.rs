use poolguard_sdk::{Action, Finding, Pool, Severity};

use super::wording::on_module_call;
use super::{Context, Rule, initial_count_replace};

pub const RULE: Rule = Rule::for_pools("replace-name-collision", Severity::Error, check)
    .one_off()
    .replaced_by(&["pool-address-moved"])
    .caused_by(&["initial-count-replace"], initial_count_replace::is_only_cause)
    .summary("The successor is created first, under a name that the old pool still has.")
    .docs(
        r#"GKE, EKS, Auto Scaling groups, AKS, Scaleway and OpenStack need unique names, so the create fails and
the apply stops halfway. Give the successor another name, or have one generated with `name_prefix` or
`node_group_name_prefix`."#,
    );

pub fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    let (before, after) = (pool.before.as_ref()?, pool.after.as_ref()?);
    let overlaps = matches!(pool.action, Action::CreateThenDelete | Action::CreateAndForget);
    let name = after.name.as_ref()?;
    let is_same_name = after.name == before.name && before.cluster.matches(&after.cluster);
    if !overlaps || !is_same_name || !pool.behaviour.unique_names {
        return None;
    }
    let message =
        format!("the successor is created while the old pool still has the name `{name}`, so the apply will fail");
    let help = format!("Give it a new name, or a generated one{}.", on_module_call(pool));
    Some(pool.finding(message).at(&pool.paths.name).help(help))
}
