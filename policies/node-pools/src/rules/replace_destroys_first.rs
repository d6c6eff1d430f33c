use poolguard_sdk::{Action, Effect, Finding, Pool, Severity};

use super::facts::has_live_nodes;
use super::wording::{nodes_before, on_module_call, replacement_cause};
use super::{Context, Rule};

pub const RULE: Rule = Rule::for_pools("replace-destroys-first", Severity::Error, check)
    .one_off()
    .summary("A pool with live nodes is deleted before its successor exists.")
    .docs(
        r#"Every pod on the pool is evicted, with nowhere to go until the new pool is ready. Create the
successor first. Where names must be unique it needs a generated name, too.

```hcl
lifecycle {
  create_before_destroy = true
}
```"#,
    );

/// Source does not show whether an unknown or newly written value differs from the one that the pool has.
fn undecided(pool: &Pool) -> Option<Finding> {
    let edit = pool.details().edits.into_iter().find(|edit| edit.effect == Effect::Replaces)?;
    let message = format!("{}, and another value than the pool has would replace it; a plan settles it", edit.summary);
    Some(pool.finding(message).at(&edit.path).severity(Severity::Note))
}

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    if pool.action == Action::Update {
        return undecided(pool);
    }
    let has_nodes = has_live_nodes(pool);
    if pool.action != Action::DeleteThenCreate || has_nodes.is_no() {
        return None;
    }
    let cause = replacement_cause(&pool.replace_paths, pool.reason.as_deref());
    let lost = if has_nodes.is_yes() { nodes_before(pool) } else { "any nodes that it has".into() };
    let help = if pool.remote_module.is_some() {
        format!("Add a pool under a new name{}, and remove this one in a later apply.", on_module_call(pool))
    } else if let Some(help) = pool.details().replacement_help {
        help
    } else {
        let renamed = if pool.behaviour.unique_names { ", under a new or generated name" } else { "" };
        format!("Create the successor first{renamed}:\n\nlifecycle {{\n  create_before_destroy = true\n}}")
    };
    let finding = pool
        .finding(format!("the pool is deleted, with {lost}, before its successor exists, because {cause}"))
        .at(pool.replace_paths.first().unwrap_or(&pool.path))
        .help(help);
    Some(if has_nodes.is_yes() { finding } else { finding.severity(Severity::Note) })
}
