use super::*;
use crate::model::Severity::{self, Error, Warning};

/// A finding of one rule, on this resource, with `words` wherever a policy can write.
fn found(resource: u32, severity: Severity, words: &str) -> Undecided {
    let (address, help, key, attribute) = (words.into(), words.into(), words.into(), Some(words.into()));
    let bare = Finding::bare("rule".into(), "input", words.into());
    let subject = Subject { resource: Some(resource), document: None };
    Undecided::new(Finding { severity, address, help, key, attribute, ..bare }, subject)
}

#[test]
fn the_true_values_decide_and_the_masked_ones_give_the_text() {
    let shown = |resource, severity| found(resource, severity, "masked");
    let decided = |resource, severity| found(resource, severity, "SECRET");
    for (shown, decided, expected) in [
        (vec![shown(0, Error)], vec![decided(0, Error)], vec![(Error, "masked")]),
        (vec![shown(0, Error)], vec![], vec![]),
        (vec![], vec![decided(0, Error)], vec![(Error, WITHHELD)]),
        (vec![shown(1, Error)], vec![decided(0, Error)], vec![(Error, WITHHELD)]),
        (vec![shown(0, Error)], vec![decided(0, Warning)], vec![(Warning, WITHHELD)]),
        (vec![shown(0, Warning)], vec![decided(0, Error)], vec![(Warning, "masked"), (Error, WITHHELD)]),
        // The number of findings would spell out a secret too.
        (vec![], (0..9).map(|_| decided(0, Error)).collect(), vec![(Error, WITHHELD)]),
    ] {
        let kept: Vec<_> = reconcile(shown, decided, |_| "address".into()).into_iter().map(|it| it.finding).collect();
        assert_eq!(kept.iter().map(|finding| (finding.severity, &*finding.message)).collect::<Vec<_>>(), expected);
        assert!(!format!("{kept:?}").contains("SECRET"));
    }
}
