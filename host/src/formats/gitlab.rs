//! GitLab Code Quality.

use std::io::{self, Write};

use serde_json::json;
use sha2::{Digest, Sha256};

use super::{Style, write_json};
use crate::model::{Report, Severity};

pub fn write(report: &Report, style: &Style, out: &mut dyn Write) -> io::Result<()> {
    let issue = |name: &str, description: String, severity: &str, fingerprint: String, path: String, line: usize| {
        json!({
            "check_name": name,
            "description": description,
            "severity": severity,
            "fingerprint": fingerprint,
            "location": {"path": path, "lines": {"begin": line}},
        })
    };
    let errors = report.errors.iter().map(|error| {
        let fingerprint = hex::encode(Sha256::digest(error.to_string()));
        issue("not-checked", error.to_string(), "blocker", fingerprint, style.path(&error.input), 1)
    });
    let findings = report.fingerprints(style).map(|(finding, fingerprint)| {
        let severity = match finding.severity {
            Severity::Error => "critical",
            Severity::Warning => "major",
            Severity::Note => "info",
        };
        let (path, line, _) = style.place(finding);
        let credit = finding.credit().map_or(String::new(), |credit| format!(" ({credit})"));
        issue(&finding.rule, finding.headline() + &credit, severity, fingerprint, path, line)
    });
    write_json(&errors.chain(findings).collect::<Vec<_>>(), out)
}
