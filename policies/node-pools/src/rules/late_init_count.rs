use poolguard_sdk::{Finding, HazardKind, Pool, Severity};

use super::{Context, Rule, wording};

pub const RULE: Rule = Rule::for_pools("late-init-count", Severity::Warning, check)
    .replaced_by(&["autoscaler-reverted", "count-not-ignored"])
    .summary("The controller will copy the live count into the spec and enforce it.")
    .docs(
        r#"Crossplane fills unset `forProvider` fields from the cloud. The copied count is invisible in Git,
outlives a provider upgrade, and is enforced against the autoscaler at every poll.

GCP providers do this before v1.8.0, Azure providers before v2.1.0, and AWS providers always for an
Auto Scaling group. The version comes from a `Provider` object in the run or the dump, or from a
setting. This is a note without either, and where the count is copied but not enforced.

```yaml
spec:
  managementPolicies: [Observe, Create, Update, Delete]
```"#,
    );

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    let is_certain = pool.hazard(HazardKind::LateInitialised)?.certain;
    if !pool.autoscaled().is_yes() || pool.has_equal_bounds() {
        return None;
    }
    let finding = wording::hazard(pool, HazardKind::LateInitialised, "")?;
    Some(if is_certain { finding } else { finding.severity(Severity::Note) })
}
