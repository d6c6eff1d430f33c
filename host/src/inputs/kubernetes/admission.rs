//! What an update of an object in a cluster is not to blame for.

use serde_json::Value;

use crate::inputs::text::raw_json;
use crate::model::{Blame, Finding, Report, Waived, attribute};

/// Waives the findings on `object` that the report `before` on `old` has too, with the same flagged value.
pub fn waive_inherited(report: &mut Report, object: &str, before: &Report, old: &str) {
    let is_inherited = |new: &mut Finding| {
        before.findings.iter().any(|had| {
            (&had.policy, &had.rule, &had.key) == (&new.policy, &new.rule, &new.key)
                && had.severity >= new.severity
                && flagged_value(old, had) == flagged_value(object, new)
        })
    };
    for finding in report.findings.extract_if(.., is_inherited) {
        let (waived_by, reason) = ("the old object".into(), "this update does not cause it".into());
        report.waived.push(Waived { finding, waived_by, reason });
    }
    // A faulty waiver that is already stored must not block every later write.
    report.errors.retain(|error| error.blame != Blame::Waiver || !before.errors.contains(error));
}

fn flagged_value(json: &str, finding: &Finding) -> Option<Value> {
    let path = attribute::parse(finding.attribute.as_ref()?);
    raw_json::parse(raw_json::get(json.trim(), &path)?).ok()
}
