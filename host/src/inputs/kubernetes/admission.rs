//! What an update of an object in a cluster is not to blame for.

use serde_json::Value;

use crate::inputs::text::raw_json;
use crate::model::{Blame, Finding, Report, Waived, attribute};

/// Waives the findings on `object` that the report `before` on `old` has too, with the same flagged value.
pub fn waive_inherited(report: &mut Report, object: &str, before: &Report, old: &str) {
    let is_inherited = |new: &Finding| {
        before.findings.iter().any(|had| {
            (&had.policy, &had.rule, &had.key) == (&new.policy, &new.rule, &new.key)
                && had.severity >= new.severity
                && flagged_value(old, had) == flagged_value(object, new)
        })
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
    report.errors.retain(|error| error.blame != Blame::Waiver || !before.errors.contains(error));
}

fn flagged_value(json: &str, finding: &Finding) -> Option<Value> {
    let path = attribute::parse(finding.attribute.as_ref()?);
    raw_json::parse(raw_json::get(json.trim(), &path)?).ok()
}
