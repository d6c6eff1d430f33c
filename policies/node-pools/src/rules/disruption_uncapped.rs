use poolguard_sdk::{ConcernKind, Finding, Pool, Severity};

use super::{Context, Rule, wording};

pub const RULE: Rule = Rule::for_pools("disruption-uncapped", Severity::Warning, check)
    .summary("At some time of the week, no budget keeps all of a pool's nodes from being replaced at once.")
    .docs(
        r#"Karpenter's default budget of 10% holds only while `budgets` is left out. Once the list is written,
a reason or a time that no entry covers has no cap at all. A freeze for office hours, written alone,
leaves nights and weekends open.

`Drifted` and `Underutilized` are checked. `Underutilized` does not count where consolidation of busy
nodes is off. The smallest budget that applies wins, so add one that always does:

```yaml
budgets:
  - nodes: "10%"
  - {nodes: "0", schedule: "0 9 * * mon-fri", duration: 8h}
```"#,
    );

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    wording::concern(pool, ConcernKind::UncappedDisruption, ", so every node may be replaced at once")
}
