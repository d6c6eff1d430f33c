use poolguard_sdk::{Action, Effect, Finding, Origin, Pool, Severity, path};

use super::{Context, Rule, wording};

pub const RULE: Rule = Rule::for_pools("edit-has-no-effect", Severity::Warning, check)
    .one_off()
    .summary("An edit is accepted, and never reaches the cloud.")
    .docs(
        r#"The apply succeeds, the configuration shows the new value, and the nodes keep the old one. This is so
for `instanceType` on an `AWSManagedMachinePool`, `capacityType` under ACK, and Vultr's `plan`.

Add a pool with the new value under another name, move the workloads, and remove the old one.

It is a note when a plan ignores a count that differs from the live one, and nothing autoscales the pool."#,
    );

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    never_sent(pool).or_else(|| ignored_count(pool))
}

fn ignored_count(pool: &Pool) -> Option<Finding> {
    let is_kept = pool.origin == Origin::Plan && matches!(pool.action, Action::NoOp | Action::Update);
    let is_ignored = pool.count.configured.is_yes() && pool.count.exempt.is_yes() && pool.count.changes.is_no();
    if !is_kept || !is_ignored || !pool.autoscaled().is_no() || !pool.is_count_planned_as_set().is_no() {
        return None;
    }
    let (name, live) = (path::leaf(&pool.count.path), wording::nodes(pool, pool.live()));
    let message =
        format!("`{name}` is ignored and nothing autoscales the pool, so it stays at {live}, not as configured");
    let help = format!(
        "Set it to the live count, {}{}. To get another size, resize the pool outside Terraform.",
        pool.count.before.known()?,
        wording::on_module_call(pool)
    );
    Some(pool.finding(message).at(&pool.count.path).severity(Severity::Note).help(help))
}

fn never_sent(pool: &Pool) -> Option<Finding> {
    let details = pool.details();
    let edit = details.edits.iter().filter(|edit| edit.effect == Effect::NeverSent).min_by_key(|edit| !edit.certain)?;
    let help = format!(
        "Revert it. To get the new value, add a pool under another name{}, and remove this one later.",
        wording::on_module_call(pool)
    );
    let finding = pool.finding(format!("{}, but that is never sent, so the nodes stay as they are", edit.summary));
    let finding = finding.at(&edit.path).help(help);
    Some(if edit.certain { finding } else { finding.severity(Severity::Note) })
}
