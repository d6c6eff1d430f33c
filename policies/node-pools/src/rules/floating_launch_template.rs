use poolguard_sdk::{Finding, HazardKind, Pool, Severity};

use super::{Context, Rule, wording};

pub const RULE: Rule = Rule::for_pools("floating-launch-template", Severity::Warning, check)
    .summary("An EKS node group's launch template version is `$Latest` or `$Default`.")
    .docs(
        r#"EKS stores the number that the alias stood for. The configuration never matches that, so every apply
updates the node group.

```hcl
version = aws_launch_template.nodes.latest_version
```"#,
    );

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    let consequence = ", but the API stores a number, so every apply updates the pool";
    let finding = wording::hazard(pool, HazardKind::FloatingVersion, consequence)?;
    if pool.remote_module.is_none() {
        return Some(finding);
    }
    Some(finding.help(format!("Give the template's version as a number{}.", wording::in_its_entry(pool))))
}
