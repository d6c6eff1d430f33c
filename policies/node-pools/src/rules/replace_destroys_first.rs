use poolguard_sdk::{Action, Effect, Finding, Pool, Severity, path};

use super::facts::{fewest_before, has_live_nodes};
use super::wording::{nodes_before, on_module_call, replacement_cause, size};
use super::{Context, Rule, initial_count_replace};

pub const RULE: Rule = Rule::for_pools("replace-destroys-first", Severity::Error, check)
    .one_off()
    .replaced_by(&["pool-address-moved"])
    .caused_by(&["initial-count-replace"], initial_count_replace::is_only_cause)
    .summary("A pool with live nodes is deleted before its successor exists.")
    .docs(
        r#"Every pod on the pool is evicted, with nowhere to go until the new pool is ready. Create the
successor first, under another name and at the live size.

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
    let finding = pool
        .finding(format!("the pool is deleted, with {lost}, before its successor exists, because {cause}"))
        .at(pool.replace_paths.first().unwrap_or(&pool.path))
        .help(help(pool));
    Some(if has_nodes.is_yes() { finding } else { finding.severity(Severity::Note) })
}

/// Whether the help has the successor start at the size of the old pool.
pub fn gives_starting_size(pool: &Pool) -> bool {
    pool.size_before().known().is_some() && (pool.remote_module.is_some() || pool.details().replacement_help.is_none())
}

fn help(pool: &Pool) -> String {
    let start = match fewest_before(pool) {
        Some(live) if pool.planned().known().is_none_or(|planned| planned < live) => {
            format!(", starting at {}", size(pool, live))
        }
        _ => String::new(),
    };
    if pool.remote_module.is_none()
        && let Some(help) = pool.details().replacement_help
    {
        return help;
    }
    // `lifecycle` is out of reach in a module, and on a cluster it would make a second cluster.
    if pool.remote_module.is_some() || !pool.path.is_empty() {
        let call = on_module_call(pool);
        return format!(
            "Revert it, and add a pool under a new name{call}{start}. Drain this one, and remove it in a later apply."
        );
    }
    // Not every provider is known to allow two pools of one name, and a new name is safe on all.
    let old_name = pool.before.as_ref().and_then(|before| before.name.as_ref());
    let keeps_name = old_name.is_some() && pool.after.as_ref().is_some_and(|after| after.name.as_ref() == old_name);
    let renamed = if keeps_name { format!(", under a new `{}`", path::leaf(&pool.paths.name)) } else { String::new() };
    format!(
        "Create the successor first{renamed}{start}. The old pool is then deleted, perhaps with no proper drain:\n\n\
         lifecycle {{\n  create_before_destroy = true\n}}"
    )
}
