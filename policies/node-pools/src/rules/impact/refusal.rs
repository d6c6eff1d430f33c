//! Changes that the provider refuses.

use poolguard_sdk::{Finding, HazardKind, Impact, ImpactKind, Pool, Severity};

use super::size_before;
use crate::rules::{Context, apply_will_fail, invalid_bounds, max_below_live, min_above_live, replace_name_collision};

type Check = fn(&Pool, &Context) -> Option<Finding>;

/// The rules whose errors mean that the apply fails, each with its cause in short.
const REFUSALS: [(Check, &str); 5] = [
    (invalid_bounds::check, "its bounds cannot work"),
    (min_above_live::check, "the new minimum is above the count"),
    (max_below_live::check, "the new maximum is below the count"),
    (replace_name_collision::check, "the successor has the name of the old pool"),
    (apply_will_fail::check, "the provider does not take this count"),
];

pub fn refused(pool: &Pool, context: &Context) -> Option<Impact> {
    let mut hazards = pool.hazards.iter();
    if let Some(hazard) = hazards.find(|hazard| hazard.kind == HazardKind::Refused && hazard.certain) {
        return Some(unchanged(pool, &hazard.detail));
    }
    if let Some(hazard) = pool.hazard(HazardKind::Protected).filter(|_| pool.action.replaces()) {
        return Some(unchanged(pool, &hazard.detail));
    }
    let (_, cause) = REFUSALS.iter().find(|(check, _)| is_error(check(pool, context)))?;
    Some(unchanged(pool, cause))
}

/// Such a rule either is an error by default, or gives each finding its severity.
pub fn is_error(finding: Option<Finding>) -> bool {
    finding.is_some_and(|finding| matches!(finding.severity, None | Some(Severity::Error)))
}

pub fn unchanged(pool: &Pool, cause: &str) -> Impact {
    Impact::new(ImpactKind::Refused, "the change is refused", size_before(pool)).because(cause)
}
