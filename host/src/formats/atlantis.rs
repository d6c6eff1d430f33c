//! Atlantis judges a custom policy check by its text: any "fail" in it is a failure.

use std::io::{self, Write};

use super::escape::{lines, printable};
use crate::model::plural;
use crate::model::{Report, Status};

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    if report.status == Status::Passed {
        // A name, or the rule `apply-will-fail`, could hold the word, so only counts are given.
        return writeln!(out, "PASS - poolguard {}", report.tally());
    }
    writeln!(out, "FAIL - poolguard: {}\n", plural(report.summary.failing + report.errors.len(), "failure"))?;
    // Atlantis shows the text in a fenced block.
    let unfenced = |text: String| text.replace("```", "'''");
    for error in &report.errors {
        writeln!(out, "FAIL - {}\n", unfenced(lines(&error.to_string())))?;
    }
    for finding in &report.findings {
        let verdict = if report.is_failed_by(finding) { "FAIL" } else { "WARN" };
        let heading = printable(&format!("{} - {}", finding.file_and_line(), finding.id()));
        writeln!(out, "{verdict} - {}\n", unfenced(format!("{heading} - {}", lines(&finding.in_full()))))?;
    }
    for remark in report.remarks() {
        writeln!(out, "NOTE - {}\n", unfenced(printable(&remark.to_string())))?;
    }
    writeln!(out, "{}", report.tally())
}
