use poolguard_sdk::{Finding, HazardKind, Pool, Severity};

use super::{Context, Rule, wording};

pub const RULE: Rule = Rule::for_pools("ignore-too-broad", Severity::Warning, check)
    .summary("`ignore_changes` on an autoscaled pool also hides its bounds.")
    .docs(
        r#"Ignoring the whole block, or `all`, ends the fight with the autoscaler. It also drops every later
edit of the minimum and the maximum, without a word.

```hcl
ignore_changes = [node_pools]                  # hides the bounds
ignore_changes = [node_pools[0].node_quantity] # only the count
```

`poolguard fix` leaves this one to you, because narrowing the list releases the hidden edits."#,
    );

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    if !pool.autoscaled().is_yes() {
        return None;
    }
    let is_certain = pool.hazard(HazardKind::HiddenBounds)?.certain;
    let finding = wording::hazard(pool, HazardKind::HiddenBounds, ", so edits to the bounds are dropped too")?;
    Some(if is_certain { finding } else { finding.needs_source() })
}
