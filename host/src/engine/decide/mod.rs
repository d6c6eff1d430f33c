//! Which findings stand, and how the report holds them.

mod accept;
mod waivers;

use rustc_hash::FxHashMap;

pub use accept::Acceptor;
pub use waivers::Waivers;

use super::Outcome;
use super::findings::Undecided;
use super::impact::Standing;
use super::{Catalog, Engine};
use crate::model::{FailOn, Finding, Message, NOT_CHECKED, Report, Severity, Waived};

/// Moves the findings of one input into the report, and says where each that stands has gone.
pub fn decide(engine: &Engine, acceptor: &mut Acceptor, outcome: &mut Outcome, report: &mut Report) -> Vec<Standing> {
    acceptor.begin(&outcome.name, outcome.naming, &outcome.remarks);
    let mut standing = Vec::new();
    for found in std::mem::take(&mut outcome.findings) {
        match acceptor.accept(&found.finding, &found.comments) {
            Some((waived_by, reason)) => report.waived.push(Waived { finding: found.finding, waived_by, reason }),
            None => standing.push(found),
        }
    }
    drop_replaced(&mut standing, engine.choices.fail_on);
    report.errors.extend(undecided_lock(&engine.catalog, &standing));
    let (mut placed, mut without_source) = (Vec::new(), Vec::new());
    for found in standing {
        if found.finding.rule == NOT_CHECKED && found.finding.severity != Severity::Note {
            report.errors.push(as_error(&found.finding));
            report.reworded.push(found.finding);
        } else if found.needs_source && outcome.remarks.sum_up_undecided.is_some() {
            without_source.push(found.finding);
        } else {
            let (position, identity) = (report.findings.len(), found.identity());
            placed.push(Standing { position, identity, caused_by: found.caused_by, ticket: found.ticket });
            report.findings.push(found.finding);
        }
    }
    if let Some(sum_up) = outcome.remarks.sum_up_undecided {
        report.findings.extend(sum_up(&without_source));
        report.reworded.append(&mut without_source);
    }
    placed
}

/// Keeping the source away must not silence a rule that is locked as an error.
fn undecided_lock(catalog: &Catalog, standing: &[Undecided]) -> Option<Message> {
    let is_error = |id| catalog.get(id).is_ok_and(|rule| rule.severity == Severity::Error);
    let mut undecided = standing.iter().filter(|found| found.needs_source).map(|found| &found.finding);
    let Finding { rule, address, input, .. } = undecided.find(|found| found.locked && is_error(&found.rule))?;
    let remedy = "check that, or give a plan's with `--source DIR`";
    Some(Message::new(input, format!("the locked rule `{rule}` needs the source of {address}; {remedy}")))
}

/// A locked rule steps aside only for a finding that stands, and that weighs as much as its own.
fn drop_replaced(standing: &mut Vec<Undecided>, fail_on: FailOn) {
    if standing.iter().all(|found| found.replaced_by.is_empty()) {
        return;
    }
    let weight = |finding: &Finding| (finding.fails(fail_on), finding.severity);
    let mut weights: FxHashMap<_, _> =
        standing.iter().map(|found| (found.identity(), weight(&found.finding))).collect();
    standing.retain(|found| {
        let own = weight(&found.finding);
        let is_replaced = found.replaced_by.iter().any(|other| weights.get(other).is_some_and(|other| *other >= own));
        if is_replaced {
            // So that two findings cannot each step aside for the other.
            weights.remove(&found.identity());
        }
        !is_replaced
    });
}

fn as_error(finding: &Finding) -> Message {
    let mut text = finding.headline();
    if !finding.help.is_empty() {
        text += &format!("; {}", finding.help);
    }
    Message { rule: Some(NOT_CHECKED), ..Message::new(&finding.input, text) }
}

#[cfg(test)]
mod tests;
