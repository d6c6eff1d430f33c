use poolguard_sdk::{Finding, HazardKind, Outcome, Pool, Severity};

use super::{Context, Rule, wording};

pub const RULE: Rule = Rule::for_pools("inert-bounds", Severity::Warning, check)
    .summary("Bounds are configured while autoscaling is off.")
    .docs(
        r#"The configuration reads as if the pool scales, and it does not. AKS refuses the combination, which
makes it an error there. A provider's own defaults are not reported, nor are the bounds of OVH and
Tencent, which still limit the count.

Turn autoscaling on, or remove the bounds."#,
    );

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    if pool.behaviour.inert_bounds == Outcome::Refused {
        let finding = wording::hazard(pool, HazardKind::InertBounds, ", which the provider refuses")?;
        return Some(finding.severity(Severity::Error));
    }
    wording::hazard(pool, HazardKind::InertBounds, "")
}
