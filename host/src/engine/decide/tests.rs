use super::*;
use crate::model::input::Subject;

fn found(rule: &str, severity: Severity, locked: bool) -> Undecided {
    let finding = Finding { severity, locked, ..Finding::bare(rule.into(), "input", String::new()) };
    Undecided::new(finding, Subject::default())
}

fn left(mut standing: Vec<Undecided>, fail_on: FailOn) -> Vec<String> {
    drop_replaced(&mut standing, fail_on);
    standing.into_iter().map(|found| found.finding.rule).collect()
}

#[test]
fn a_locked_finding_steps_aside_only_for_one_that_weighs_as_much() {
    for (severity, is_locked, fail_on, expected) in [
        (Severity::Error, false, FailOn::Error, &["stand-in"][..]),
        (Severity::Error, true, FailOn::Never, &["stand-in"]),
        (Severity::Error, false, FailOn::Never, &["locked", "stand-in"]),
        (Severity::Warning, false, FailOn::Error, &["locked", "stand-in"]),
        (Severity::Warning, false, FailOn::Warning, &["locked", "stand-in"]),
    ] {
        let (mut locked, stand_in) = (found("locked", Severity::Error, true), found("stand-in", severity, is_locked));
        locked.replaced_by.push(stand_in.identity());
        assert_eq!(left(vec![locked, stand_in], fail_on), expected, "{severity:?} under {fail_on:?}");
    }
}

#[test]
fn a_stand_in_that_was_waived_replaces_nothing() {
    let mut locked = found("locked", Severity::Error, true);
    locked.replaced_by.push(found("waived", Severity::Error, false).identity());
    assert_eq!(left(vec![locked], FailOn::Error), ["locked"]);
}

#[test]
fn of_two_findings_that_replace_each_other_one_stays() {
    let (mut a, mut b) = (found("a", Severity::Error, true), found("b", Severity::Error, true));
    a.replaced_by.push(b.identity());
    b.replaced_by.push(a.identity());
    assert_eq!(left(vec![a, b], FailOn::Error), ["b"]);
}
