//! GitHub Actions annotations. Only about ten are shown, so the worst come first.

use std::cmp::Reverse;
use std::io::{self, Write};

use super::Style;
use super::escape::{lines, printable};
use crate::model::{Report, Severity};

fn data(text: &str) -> String {
    lines(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&printable(text)).replace(':', "%3A").replace(',', "%2C")
}

pub fn write(report: &Report, style: &Style, out: &mut dyn Write) -> io::Result<()> {
    for error in &report.errors {
        writeln!(out, "::error title=poolguard could not check this::{}", data(&error.to_string()))?;
    }
    let mut findings: Vec<_> = report.findings.iter().collect();
    findings.sort_by_key(|finding| Reverse(finding.severity));
    for finding in findings {
        let command = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        let (file, line, column) = style.place(finding);
        let (title, file) = (property(finding.id()), property(&file));
        writeln!(out, "::{command} title={title},file={file},line={line},col={column}::{}", data(&finding.in_full()))?;
    }
    for remark in report.remarks() {
        writeln!(out, "::notice title=poolguard::{}", data(&remark.to_string()))?;
    }
    writeln!(out, "{}", report.tally())
}
