//! SARIF 2.1.0. GitHub ignores `suppressions`, so waived findings are left out.

use std::collections::BTreeMap;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Style, write_json};
use crate::model::{Message, Report, Rule};

const ESCAPED_IN_URIS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

fn describe(rule: &Rule) -> Value {
    let summary = if rule.summary.is_empty() { &rule.id } else { &rule.summary };
    let docs = if rule.docs.is_empty() { summary } else { &rule.docs };
    json!({
        "id": rule.id,
        "shortDescription": {"text": summary},
        "fullDescription": {"text": summary},
        "help": {"text": docs, "markdown": docs},
        "defaultConfiguration": {"level": rule.severity},
    })
}

/// In SARIF's messages, `[text](target)` is a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", r"\](")})
}

pub fn write(report: &Report, style: &Style, out: &mut dyn Write) -> io::Result<()> {
    let rules: BTreeMap<_, _> =
        report.rules.iter().filter(|rule| rule.enabled).map(|rule| (&rule.id, describe(rule))).collect();
    let results = report.fingerprints(style).map(|(finding, fingerprint)| {
        let (file, line, column) = style.place(finding);
        json!({
            "ruleId": finding.rule,
            "level": finding.severity,
            "message": message(&finding.in_full()),
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": utf8_percent_encode(&file, ESCAPED_IN_URIS).to_string()},
                "region": {"startLine": line, "startColumn": column},
            }}],
            "partialFingerprints": {"poolguard/v1": fingerprint},
        })
    });
    let notify = |level| move |remark: &Message| json!({"level": level, "message": message(&remark.to_string())});
    let notifications: Vec<_> =
        report.errors.iter().map(notify("error")).chain(report.remarks().map(notify("note"))).collect();
    let mut log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "poolguard", "version": env!("CARGO_PKG_VERSION"), "rules": rules.values().collect::<Vec<_>>()}},
            "columnKind": "unicodeCodePoints",
            "invocations": [{"executionSuccessful": report.errors.is_empty(), "toolExecutionNotifications": notifications}],
        }],
    });
    log["runs"][0]["results"] = results.collect();
    write_json(&log, out)
}
