//! What an update of an object in a cluster is not to blame for.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use crate::inputs::text::attribute;
use crate::inputs::text::raw_json;
use crate::model::{Blame, Finding, Report, Waived};

/// Waives the findings on `object` that the report `before` on `old` has too, with the same flagged value.
pub fn waive_inherited(report: &mut Report, object: &str, before: &Report, old: &str) {
    let mut earlier = FxHashMap::<_, Vec<_>>::default();
    for had in &before.findings {
        earlier.entry((&had.policy, &had.rule, &had.key)).or_default().push(had);
    }
    let [object, old] = [object, old].map(|json| raw_json::parse(json).unwrap_or_default());
    let is_inherited = |new: &Finding| {
        let mut namesakes = earlier.get(&(&new.policy, &new.rule, &new.key)).into_iter().flatten();
        namesakes.any(|had| had.severity >= new.severity && flagged_value(&old, had) == flagged_value(&object, new))
    };
    let mut new_positions = Vec::new();
    for finding in std::mem::take(&mut report.findings) {
        if is_inherited(&finding) {
            let (waived_by, reason) = ("the old object".into(), "this update does not cause it".into());
            report.waived.push(Waived { finding: Finding { caused_by: None, ..finding }, waived_by, reason });
            new_positions.push(None);
        } else {
            new_positions.push(Some(report.findings.len()));
            report.findings.push(finding);
        }
    }
    for finding in &mut report.findings {
        finding.caused_by = finding.caused_by.and_then(|cause| new_positions[cause]);
    }
    for impact in &mut report.impact.pools {
        impact.findings = impact.findings.iter().filter_map(|position| new_positions[*position]).collect();
    }
    // A faulty waiver that is already stored must not block every later write.
    let stored: FxHashSet<_> = before.errors.iter().map(|error| &error.message).collect();
    report.errors.retain(|error| error.blame != Blame::Waiver || !stored.contains(&error.message));
}

fn flagged_value<'a>(object: &'a Value, finding: &Finding) -> Option<&'a Value> {
    attribute::get(object, &attribute::parse(finding.attribute.as_ref()?))
}
