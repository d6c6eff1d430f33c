use poolguard_sdk::{ConcernKind, Finding, Pool, Severity};

use super::{Context, Rule, wording};

pub const RULE: Rule = Rule::for_pools("version-fights-auto-upgrade", Severity::Warning, check)
    .replaced_by(&["version-downgrade"])
    .summary("A GKE pool sets its version while auto-upgrade is on.")
    .docs(
        r#"Once GKE has upgraded the pool, the unchanged configuration asks for the old version again. That recycles
every node, or is refused.

Leave `version` out, or keep it as the version to start with:

```hcl
lifecycle {
  ignore_changes = [version]
}
```

It is a note where the input does not show that auto-upgrade is on, which is GKE's default."#,
    );

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    let after = pool.after.as_ref()?;
    let consequence = ", so after an upgrade the next apply asks for the old one";
    let mut finding = wording::concern(pool, ConcernKind::PinnedVersion, consequence)?;
    if pool.remote_module.is_some() {
        finding = finding.help(format!("Leave out the input that sets the version{}.", wording::on_module_call(pool)));
    }
    if pool.before.as_ref().is_some_and(|before| before.version.is_some() && before.version != after.version) {
        finding.help = finding.help.map(|help| format!("If this new version is intended, apply it first. {help}"));
    }
    Some(finding)
}
