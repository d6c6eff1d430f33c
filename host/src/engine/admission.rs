//! Checks an object on its way into a cluster.

use super::Engine;
use crate::{FailOn, Finding, Input, Report, Waived, attribute, raw_json};

impl Engine {
    /// Checks the JSON object of a Kubernetes admission request. On an update, a finding that `old`
    /// had too, with the same flagged value, is waived, so that controllers' own writes go through.
    pub fn admit(&self, object: &str, old: Option<&str>) -> Report {
        let check = |json: &str| {
            let mut input = Input::bytes("object", json);
            input.is_admission = true;
            self.check(vec![input])
        };
        let mut report = check(object);
        let Some(old) = old.filter(|_| !report.findings.is_empty() || !report.errors.is_empty()) else { return report };
        let before = check(old);
        let flagged = |json: &str, finding: &Finding| {
            let path = attribute::parse(finding.attribute.as_ref()?);
            raw_json::parse(raw_json::get(json.trim(), &path)?).ok()
        };
        let is_old = |new: &mut Finding| {
            before.findings.iter().any(|had| {
                (&had.policy, &had.rule, &had.key) == (&new.policy, &new.rule, &new.key)
                    && had.severity >= new.severity
                    && flagged(old, had) == flagged(object, new)
            })
        };
        let waive = |finding| Waived {
            finding,
            waived_by: "the old object".into(),
            reason: "this update does not cause it".into(),
        };
        report.waived.extend(report.findings.extract_if(.., is_old).map(waive));
        // A faulty waiver that is already stored must not block every later write.
        report.errors.retain(|error| !error.is_about_waiver || !before.errors.contains(error));
        // A controller's own write can bring a new warning, as late initialisation does.
        report.conclude(if self.config.fail_on == FailOn::Never { FailOn::Never } else { FailOn::Error });
        report
    }
}
