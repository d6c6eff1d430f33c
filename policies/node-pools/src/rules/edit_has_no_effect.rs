use poolguard_sdk::{Effect, Finding, Pool, Severity};

use super::{Context, Rule, wording};

pub const RULE: Rule = Rule::for_pools("edit-has-no-effect", Severity::Warning, check)
    .one_off()
    .summary("An edit is accepted, and never reaches the cloud.")
    .docs(
        r#"The apply succeeds, the configuration shows the new value, and the nodes keep the old one. This is so
for `instanceType` on an `AWSManagedMachinePool`, `capacityType` under ACK, and Vultr's `plan`.

Add a pool with the new value under another name, move the workloads, and remove the old one."#,
    );

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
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
