use super::*;
use crate::model::{FailOn, Finding};

#[test]
fn the_strictest_lock_sets_the_level() {
    let (off, note, warning, error) = (Some(Level::Off), Some(Level::Note), Some(Level::Warning), Some(Level::Error));
    for (levels, strictest) in [
        (vec![note], note),
        (vec![error, off], error),
        (vec![None, error], error),
        (vec![None, note], None),
        // With no level, a finding may still be an error.
        (vec![None, warning], None),
    ] {
        assert_eq!(strictest_lock(&levels, Severity::Warning), strictest, "{levels:?}");
    }
}

#[test]
fn only_a_locked_error_fails_whatever_the_user_chooses() {
    for (severity, locked, fails) in [
        (Severity::Error, true, [true, true, true, true]),
        (Severity::Error, false, [false, true, true, true]),
        (Severity::Warning, true, [false, false, true, true]),
        (Severity::Note, true, [false, false, false, true]),
    ] {
        let finding = Finding { severity, locked, ..Finding::bare("a".into(), "input", String::new()) };
        let choices = [FailOn::Never, FailOn::Error, FailOn::Warning, FailOn::Note];
        assert_eq!(choices.map(|fail_on| finding.fails(fail_on)), fails, "{severity:?}, locked: {locked}");
    }
}
