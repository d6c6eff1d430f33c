//! Keeps masking from changing a verdict, and verdicts from showing a secret.
//!
//! Where an input has secrets, policies run twice. The pass that sees them decides which declared
//! rule fires on which resource, and nothing else. All text comes from the masked pass.

use std::collections::BTreeMap;

use super::findings::{Findings, Undecided};
use super::impact::Described;
use super::job::Job;
use super::pass::{PARALLEL_FROM, Pass};
use super::policy::{CheckError, Fault};
use crate::model::input::{Subject, View};
use crate::model::{Finding, WholePool, parallel, wit};
use crate::sandbox::Failure;

pub const WITHHELD: &str = "the rule fires on a sensitive value, so its message is withheld";

/// What a set of policies makes of an input.
pub struct Checked {
    pub inventory: wit::Inventory,
    pub whole: Vec<WholePool>,
    pub findings: Vec<Undecided>,
    /// By the position of the pool, from the masked pass alone.
    pub impact: BTreeMap<usize, Described>,
    pub errors: Vec<CheckError>,
    pub debug: Vec<String>,
}

pub fn check(job: Job, reader: &Findings) -> Checked {
    let checkers: Vec<_> = (0..job.policies.len()).filter(|at| job.policies[*at].has_rules_to_run()).collect();
    let mut views = vec![(View::Masked, checkers.clone())];
    for view in [View::WithCopies, View::Unmasked] {
        let decides = |at: &usize| job.policies[*at].deciding_view(&job.inspected[*at]) == view;
        let deciding: Vec<_> = checkers.iter().copied().filter(decides).collect();
        if !deciding.is_empty() && (job.groups.may_hide_secrets() || job.focus.hides_from(view, &job.resources())) {
            views.push((view, deciding));
        }
    }
    let is_large = job.focus.size >= PARALLEL_FROM;
    let mut passes = parallel::map_if(is_large, views, |(view, policies)| Pass::run(&job, view, policies));
    let Pass { common, whole, findings: mut masked, mut errors, debug, .. } = passes.remove(0);
    let (mut findings, mut impact) = (Vec::new(), BTreeMap::new());
    for at in checkers {
        let Some(said) = masked.remove(&at) else { continue };
        let shown = reader.read(&job.policies[at], said, &common.inventory.pools).map(|(shown, described)| {
            // The built-in policy is first, so any other has the last word on a pool.
            impact.extend(described.into_iter().map(|described| (described.impact.pool, described)));
            shown
        });
        let decided = passes.iter_mut().find_map(|pass| {
            Some(reader.read(&job.policies[at], pass.findings.remove(&at)?, &pass.common.inventory.pools))
        });
        let found = match (shown, decided) {
            (shown, None) | (shown @ Err(_), _) => shown,
            (Ok(shown), Some(Ok((decided, _)))) => Ok(reconcile(shown, decided, |subject| reader.address(subject))),
            (Ok(_), Some(Err(error))) => Err(without_words(error)),
        };
        match found {
            Ok(mut found) => findings.append(&mut found),
            Err(error) => errors.push(error),
        }
    }
    // A policy that fails on any view has had its say in the masked one.
    if errors.is_empty() {
        errors.extend(passes.into_iter().flat_map(|pass| pass.errors).map(without_words));
    }
    errors.extend(job.clashes);
    Checked { inventory: common.inventory, whole, findings, impact, errors, debug }
}

pub fn without_words(error: CheckError) -> CheckError {
    match error {
        CheckError::Policy { policy, fault: Fault::Call(Failure::Said(_)) | Fault::UndeclaredRule(_) } => {
            CheckError::Policy { policy, fault: Fault::OnSecrets }
        }
        other => other,
    }
}

/// Keeps the `shown` findings where the same rule has `decided` ones on the same subject, and adds
/// one with no text where it has more or worse. Comparing texts would let a policy spell out a
/// secret by which of its findings are kept.
fn reconcile(shown: Vec<Undecided>, decided: Vec<Undecided>, address_of: impl Fn(Subject) -> String) -> Vec<Undecided> {
    let mut groups = BTreeMap::<(String, Subject), (Vec<Undecided>, Vec<Undecided>)>::new();
    for found in decided {
        groups.entry((found.finding.rule.clone(), found.subject)).or_default().0.push(found);
    }
    for found in shown {
        if let Some((_, shown)) = groups.get_mut(&(found.finding.rule.clone(), found.subject)) {
            shown.push(found);
        }
    }
    let mut findings = Vec::new();
    for (decided, mut shown) in groups.into_values() {
        let Some(worst) = decided.iter().max_by_key(|found| found.finding.severity) else { continue };
        shown.retain(|found| found.finding.severity <= worst.finding.severity);
        let shows_worst = shown.iter().any(|found| found.finding.severity == worst.finding.severity);
        if decided.len() > shown.len() || !shows_worst {
            shown.push(withheld(worst, address_of(worst.subject)));
        }
        findings.append(&mut shown);
    }
    findings
}

/// Takes from `decided` only what the policy could not write freely.
fn withheld(decided: &Undecided, address: String) -> Undecided {
    let Finding { rule, input, policy, bundle, severity, one_off, locked, is_builtin, .. } = decided.finding.clone();
    let bare = Finding::bare(rule, &input, WITHHELD.into());
    Undecided::new(Finding { address, policy, bundle, severity, one_off, locked, is_builtin, ..bare }, decided.subject)
}

#[cfg(test)]
mod tests;
