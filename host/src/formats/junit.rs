//! JUnit XML: a suite for each input, and a case for each finding.

use std::collections::BTreeMap;
use std::io::{self, Write};

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::escape::{lines, printable};
use crate::model::{Finding, Report};

/// XML has no way to write these two characters.
fn xml(text: String) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn case(name: &str, class: &str, mut status: TestCaseStatus, message: &str, details: &str) -> TestCase {
    status.set_message(xml(printable(message)));
    let mut case = TestCase::new(xml(printable(name)), status);
    match &mut case.status {
        TestCaseStatus::Success { .. } => _ = case.set_system_out(xml(lines(details))),
        status => _ = status.set_description(xml(lines(details))),
    }
    case.set_classname(xml(printable(class)));
    case
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut suites: BTreeMap<_, Vec<TestCase>> = report.inputs.iter().map(|input| (input, Vec::new())).collect();
    let of_finding = |finding: &Finding, status, message: &str| {
        let details = format!("{} at {}\n{}", finding.severity, finding.file_and_line(), finding.in_full());
        case(format!("{} {}", finding.rule, finding.address).trim_end(), &finding.input, status, message, &details)
    };
    for finding in &report.findings {
        let fails = report.is_failed_by(finding);
        let status =
            if fails { TestCaseStatus::non_success(NonSuccessKind::Failure) } else { TestCaseStatus::success() };
        suites.entry(&finding.input).or_default().push(of_finding(finding, status, &finding.message));
    }
    for waived in &report.waived {
        suites.entry(&waived.finding.input).or_default().push(of_finding(
            &waived.finding,
            TestCaseStatus::skipped(),
            &waived.reason,
        ));
    }
    let errors =
        report.errors.iter().map(|error| (error, "not checked", TestCaseStatus::non_success(NonSuccessKind::Error)));
    for (remark, name, status) in
        errors.chain(report.remarks().map(|remark| (remark, "note", TestCaseStatus::skipped())))
    {
        suites.entry(&remark.input).or_default().push(case(
            name,
            &remark.input,
            status,
            &remark.message,
            &remark.message,
        ));
    }
    let mut junit = quick_junit::Report::new("poolguard");
    for (input, mut cases) in suites {
        if cases.is_empty() {
            cases.push(case("no findings", input, TestCaseStatus::success(), "", ""));
        }
        let mut suite = TestSuite::new(xml(printable(input)));
        suite.add_test_cases(cases);
        junit.add_test_suite(suite);
    }
    junit.serialize(out).map_err(io::Error::other)
}
