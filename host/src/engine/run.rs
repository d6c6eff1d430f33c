//! One run, in two phases: every input is read, and then all are checked.
//!
//! An input that holds a whole change needs nothing from the others. It is checked as soon as it is
//! read, and freed, so memory does not grow with the number of those, which are the large ones. It waits
//! only for a policy that compares the pools of the whole run.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

use super::decide::{Acceptor, decide};
use super::findings::{self, Findings, Undecided};
use super::groups::{self, Groups};
use super::impact::{self, Described};
use super::job::Job;
use super::pair::{self, Earlier, Named, Role};
use super::policy::{CheckError, Policy};
use super::related::{Focus, Index};
use super::{Engine, Outcome, secrets};
use crate::model::input::{Entry, Gap, Offer, Reach, Scope, Subject, Ticket, Verdict};
use crate::model::{Finding, NOT_CHECKED, Report, parallel};

/// Freeing an input of this size takes long enough to leave to another thread.
const FREE_ASIDE_FROM: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Report,
    /// The report also has the whole pools.
    Pools,
    /// Inputs are also told the edits that findings offer.
    Fix,
}

pub struct Run<'a> {
    engine: &'a Engine,
    goal: Goal,
    pub earlier: Earlier,
    tickets: AtomicUsize,
}

impl<'a> Run<'a> {
    pub fn new(engine: &'a Engine, goal: Goal, earlier: Earlier) -> Self {
        Self { engine, goal, earlier, tickets: AtomicUsize::new(0) }
    }

    /// The first phase, for one entry. Threads may read entries side by side.
    pub fn read(&self, Entry { name, naming, scope, verdict }: Entry) -> Outcome {
        let is_input = matches!(verdict, Verdict::Input(_));
        let mut outcome = Outcome { name: name.clone(), naming, scope, is_input, ..Outcome::default() };
        let must_wait = || self.engine.sets().flatten().any(Policy::reads_run);
        match verdict {
            Verdict::Input(input) if input.reach() == Reach::WholeChange && !must_wait() => {
                let focus = self.engine.focus_alone(Named { name, input }, &self.earlier);
                self.check(&focus, Vec::new(), &mut outcome);
                free(focus.index);
            }
            Verdict::Input(input) => outcome.waiting = Some(Named { name, input }),
            Verdict::Unrelated(why) if scope == Scope::AllRules => outcome.skipped = why.map(|why| why.to_string()),
            Verdict::Unrelated(_) => {}
            Verdict::NotChecked(_) if scope == Scope::LockedRules && !self.engine.catalog.has_locks => {}
            Verdict::NotChecked(Gap::Broken(cause)) => outcome.errors.push(CheckError::Input(cause)),
            Verdict::NotChecked(Gap::Unrendered(cause, comments)) => {
                let mut finding = Finding::bare(NOT_CHECKED.into(), &outcome.name, cause.to_string());
                finding.locked = self.engine.catalog.has_locks;
                outcome.remarks.comments.clone_from(&comments);
                outcome.findings.push(Undecided { comments, ..Undecided::new(finding, Subject::default()) });
            }
        }
        outcome
    }

    /// The second phase. Also returns, for each offer of edits whose finding stands, that finding's position.
    pub fn finish(self, mut outcomes: Vec<Outcome>) -> (Report, FxHashMap<Ticket, usize>) {
        self.check_waiting(&mut outcomes);
        let Engine { choices, catalog, waivers, notices, .. } = self.engine;
        let mut report = Report::new(Arc::clone(&catalog.rules), notices.clone());
        let (mut acceptor, mut offers) = (Acceptor::new(choices, catalog, waivers), FxHashMap::default());
        for mut outcome in outcomes {
            if outcome.is_input || !outcome.findings.is_empty() {
                let standing = decide(self.engine, &mut acceptor, &mut outcome, &mut report);
                offers.extend(standing.iter().filter_map(|found| Some((found.ticket?, found.position))));
                impact::add_to(&mut report, std::mem::take(&mut outcome.impact), &standing);
            }
            outcome.add_to(&mut report);
        }
        acceptor.review(&mut report);
        report.conclude(choices.fail_on);
        (report, offers)
    }

    fn check_waiting(&self, outcomes: &mut Vec<Outcome>) {
        let is_paired = |named: &Named| named.input.reach() != Reach::WholeChange;
        let current = outcomes.iter().filter_map(|outcome| outcome.waiting.clone()).filter(is_paired).collect();
        let index = self.engine.index(pair::pair(current, &self.earlier, &self.engine.wanted), &self.earlier);
        for gone in index.inputs.iter().filter(|input| input.role == Role::Gone) {
            let waiting = Some(Named { name: gone.name.clone(), input: Arc::clone(&gone.input) });
            outcomes.push(Outcome { name: gone.name.clone(), is_input: true, waiting, ..Outcome::default() });
        }
        // The index has its inputs in the order of the outcomes.
        let (mut ready, mut at) = (Vec::new(), 0);
        for outcome in outcomes {
            let Some(named) = outcome.waiting.take() else { continue };
            if is_paired(&named) {
                ready.push((Focus { index: Arc::clone(&index), at }, outcome));
                at += 1;
            } else {
                ready.push((self.engine.focus_alone(named, &self.earlier), outcome));
            }
        }
        self.check_together(ready);
        free(index);
    }

    fn check_together(&self, ready: Vec<(Focus, &mut Outcome)>) {
        let inputs: Vec<_> = ready.iter().map(|(focus, outcome)| (focus, outcome.scope)).collect();
        let mut by_set: Vec<_> = self.engine.sets().map(|set| groups::gather(set, &inputs).into_iter()).collect();
        let with_groups = |input| (input, by_set.iter_mut().filter_map(Iterator::next).collect());
        parallel::map(ready.into_iter().map(with_groups).collect(), |((focus, outcome), groups)| {
            self.check(&focus, groups, outcome);
        });
    }

    /// `groups` has those of each of the engine's sets, if the input has waited for them.
    fn check(&self, focus: &Focus, groups: Vec<Groups>, outcome: &mut Outcome) {
        let reader = Findings::new(focus);
        let (mut groups, mut resources) = (groups.into_iter(), Vec::new());
        let mut check = |policies: &[Policy]| {
            let mut job = Job::new(focus, policies, groups.next().unwrap_or_default());
            job.is_whole |= self.goal == Goal::Pools;
            resources.extend(job.resources());
            secrets::check(job, &reader)
        };
        let checked = check(&self.engine.policies);
        (outcome.errors, outcome.debug) = (checked.errors, checked.debug);
        let mut findings = checked.findings;
        findings.extend(reader.unchecked(&checked.inventory.unrecognised));
        outcome.list_pools(checked.inventory, focus);
        outcome.impact = checked.impact.into_values().collect();
        if self.goal == Goal::Pools {
            outcome.whole_pools = checked.whole;
            // Another policy may know better than the built-in one.
            for Described { impact, .. } in &outcome.impact {
                outcome.whole_pools[impact.pool].impact = Some(impact.into());
            }
        }
        for set in &self.engine.locked_sets {
            let locked = check(set);
            findings::unite(&mut findings, locked.findings);
            outcome.errors.extend(locked.errors);
        }

        for Undecided { finding, subject, .. } in &mut findings {
            finding.locked |= finding.rule == NOT_CHECKED && self.engine.catalog.has_locks;
            resources.extend(subject.resource);
        }
        resources.retain(|id| focus.holds(*id));
        resources.sort_unstable();
        resources.dedup();
        findings.retain(|found| found.finding.locked || outcome.scope == Scope::AllRules);
        reader.locate(&mut findings);
        findings.sort_by(|a, b| a.finding.order().cmp(&b.finding.order()));
        if self.goal == Goal::Fix {
            self.offer_edits(focus, &mut findings, &resources);
        }
        outcome.findings = findings;

        if focus.role == Role::Current {
            outcome.remarks = focus.input.remarks(&resources);
        }
        outcome.remarks.shows_no_change &= self.earlier.base.is_none();
        outcome.remarks.notices.extend_from_slice(&focus.notices);
    }

    fn offer_edits(&self, focus: &Focus, findings: &mut [Undecided], resources: &[u32]) {
        let mut offers = Vec::new();
        for found in findings.iter_mut().filter(|found| !found.edits.is_empty()) {
            if let Some(resource) = found.subject.resource.filter(|id| focus.holds(*id)) {
                let ticket = *found.ticket.insert(Ticket(self.tickets.fetch_add(1, Ordering::Relaxed)));
                offers.push(Offer { ticket, resource, edits: &found.edits });
            }
        }
        focus.input.offer_edits(&offers, resources);
    }
}

fn free(index: Arc<Index>) {
    if index.inputs.iter().map(|input| input.size).sum::<usize>() >= FREE_ASIDE_FROM {
        rayon::spawn(|| drop(index));
    }
}
