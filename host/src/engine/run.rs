//! One run, in two phases: every input is read, and then all are checked.
//!
//! An input that stands alone needs nothing from the others. It is checked as soon as it is read,
//! and freed, so memory does not grow with the number of those, which are the large ones.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

use super::decide::Decisions;
use super::findings::{self, Findings, Undecided};
use super::pass::Job;
use super::policy::{CheckError, PolicySet};
use super::{Engine, secrets};
use crate::model::input::{
    Entry, Gap, Naming, Offer, Parsed, RESERVED_TYPES, Remarks, Scope, Subject, Ticket, Verdict,
};
use crate::model::{Blame, Finding, Message, NOT_CHECKED, Pool, Report, parallel, wit};

/// Freeing an input of this size takes long enough to leave to another thread.
const FREE_ASIDE_FROM: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Report,
    /// Inputs are also told the edits that findings offer.
    Fix,
}

pub struct Run<'a> {
    engine: &'a Engine,
    goal: Goal,
    tickets: AtomicUsize,
}

/// What came of one entry, before waivers.
pub struct Outcome {
    pub(super) name: String,
    pub(super) naming: Naming,
    scope: Scope,
    /// An input that waits for the second phase.
    waiting: Option<Arc<dyn Parsed>>,
    is_input: bool,
    pub(super) findings: Vec<Undecided>,
    pub(super) remarks: Remarks,
    skipped: Option<String>,
    debug: Vec<String>,
    unrecognised: Vec<String>,
    pools: Vec<Pool>,
}

impl<'a> Run<'a> {
    pub fn new(engine: &'a Engine, goal: Goal) -> Self {
        Self { engine, goal, tickets: AtomicUsize::new(0) }
    }

    /// The first phase, for one entry. Threads may read entries side by side.
    pub fn read(&self, Entry { name, naming, scope, verdict }: Entry) -> Outcome {
        let mut outcome = Outcome {
            name,
            naming,
            scope,
            waiting: None,
            is_input: matches!(verdict, Verdict::Input(_)),
            findings: Vec::new(),
            remarks: Remarks::default(),
            skipped: None,
            debug: Vec::new(),
            unrecognised: Vec::new(),
            pools: Vec::new(),
        };
        match verdict {
            Verdict::Input(input) if input.stands_alone() => self.check(input, &mut outcome),
            Verdict::Input(input) => outcome.waiting = Some(input),
            Verdict::Unrelated(why) if scope == Scope::AllRules => outcome.skipped = why.map(|why| why.to_string()),
            Verdict::Unrelated(_) => {}
            Verdict::NotChecked(_) if scope == Scope::LockedRules && !self.engine.has_locks() => {}
            Verdict::NotChecked(Gap::Broken(cause)) => outcome.remarks.errors.push(cause),
            Verdict::NotChecked(Gap::Unrendered(cause, comments)) => {
                let mut finding = Finding::bare(NOT_CHECKED.into(), &outcome.name, cause.to_string());
                finding.locked = self.engine.has_locks();
                outcome.remarks.comments.clone_from(&comments);
                outcome.findings.push(Undecided { comments, ..Undecided::new(finding, Subject::default()) });
            }
        }
        outcome
    }

    /// The second phase. Also returns, for each offer of edits whose finding stands, that finding's position.
    pub fn finish(self, outcomes: Vec<Outcome>) -> (Report, FxHashMap<Ticket, usize>) {
        let waiting = outcomes.iter().filter(|outcome| outcome.waiting.is_some()).count();
        let outcomes = parallel::map_if(waiting > 1, outcomes, |mut outcome| {
            if let Some(input) = outcome.waiting.take() {
                self.check(input, &mut outcome);
            }
            outcome
        });
        let Engine { choices, catalog, waivers, notices, .. } = self.engine;
        let mut report = Report::new(Arc::clone(&catalog.rules), notices.clone());
        let mut decisions = Decisions::new(choices, catalog, waivers);
        for mut outcome in outcomes {
            if outcome.is_input || !outcome.findings.is_empty() {
                decisions.decide(&mut outcome, &mut report);
            }
            outcome.add_to(&mut report);
        }
        let accepted = decisions.finish(&mut report);
        report.conclude(choices.fail_on);
        (report, accepted)
    }

    fn check(&self, input: Arc<dyn Parsed>, outcome: &mut Outcome) {
        let name = outcome.name.clone();
        let reader = Findings::new(&name, &*input);
        let (mut resources, mut errors) = (Vec::new(), Vec::new());
        let mut check = |set: &PolicySet| {
            let routes = set.route(&*input, &mut errors);
            resources.extend(routes.resources());
            let limits = &self.engine.choices.limits;
            let job = Job { name: &name, input: &input, policies: &set.all, routes: &routes, limits };
            let mut checked = secrets::check(job, &reader);
            errors.append(&mut checked.errors);
            checked
        };
        let checked = check(&self.engine.policies);
        let mut findings = checked.findings;
        findings.extend(checked.inventory.unrecognised.iter().filter_map(|other| reader.unchecked(other.resource_id)));
        outcome.list_pools(checked.inventory, &*input);
        for set in &self.engine.locked_sets {
            findings::unite(&mut findings, check(set).findings);
        }
        for Undecided { finding, subject, .. } in &mut findings {
            finding.locked |= finding.rule == NOT_CHECKED && self.engine.has_locks();
            resources.extend(subject.resource);
        }
        resources.sort_unstable();
        resources.dedup();
        findings.retain(|found| found.finding.locked || outcome.scope == Scope::AllRules);
        reader.locate(&mut findings);
        findings.sort_by(|a, b| a.finding.order().cmp(&b.finding.order()));
        if self.goal == Goal::Fix {
            self.offer_edits(&*input, &mut findings, &resources);
        }
        (outcome.findings, outcome.debug, outcome.remarks) = (findings, checked.debug, input.remarks(&resources));
        outcome.remarks.errors.extend(errors.into_iter().map(Into::into));
        if input.size() >= FREE_ASIDE_FROM {
            rayon::spawn(|| drop(input));
        }
    }

    fn offer_edits(&self, input: &dyn Parsed, findings: &mut [Undecided], resources: &[u32]) {
        let mut offers = Vec::new();
        for found in findings.iter_mut().filter(|found| !found.edits.is_empty()) {
            if let Some(resource) = found.subject.resource {
                let ticket = *found.ticket.insert(Ticket(self.tickets.fetch_add(1, Ordering::Relaxed)));
                offers.push(Offer { ticket, resource, edits: &found.edits });
            }
        }
        input.offer_edits(&offers, resources);
    }
}

impl Outcome {
    /// Its name, unless it was passed over.
    pub fn accounts_for(&self) -> Option<&str> {
        let is_passed_over = !self.is_input && self.findings.is_empty() && self.remarks.errors.is_empty();
        if is_passed_over { None } else { Some(&self.name) }
    }

    fn list_pools(&mut self, inventory: wit::Inventory, input: &dyn Parsed) {
        self.pools = inventory.pools.iter().map(|pool| Pool::new(&self.name, pool)).collect();
        let others = inventory.unrecognised.iter().filter(|other| !other.type_.starts_with(RESERVED_TYPES));
        for address in others.filter_map(|other| input.address(other.resource_id)) {
            self.unrecognised.push(format!("{address} looks like a pool, but no provider could read it"));
        }
    }

    fn add_to(mut self, report: &mut Report) {
        let about = |message| Message::new(&self.name, message);
        let mut errors = Vec::new();
        for cause in &self.remarks.errors {
            let is_of_policy =
                matches!(cause.downcast_ref(), Some(CheckError::Policy { .. } | CheckError::Clash { .. }));
            errors.push(Message {
                blame: if is_of_policy { Blame::Policy } else { Blame::Input },
                ..about(cause.to_string())
            });
        }
        errors.sort_by(|a, b| a.message.cmp(&b.message));
        errors.dedup();
        report.errors.append(&mut errors);
        report.notices.extend(self.remarks.notices.into_iter().map(about));
        report.skipped.extend(self.skipped.map(about));
        report.unrecognised.extend(self.unrecognised.into_iter().map(about));
        report.debug.extend(self.debug.into_iter().map(about));
        report.pools.append(&mut self.pools);
        if self.naming == Naming::ForThisRun {
            report.unnamed.push(self.name.clone());
        }
        if self.is_input {
            report.inputs.push(self.name);
        }
    }
}
