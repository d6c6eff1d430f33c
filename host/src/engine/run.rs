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
use super::pair::{self, Earlier, Named, Role};
use super::pass::Job;
use super::policy::{CheckError, PolicySet};
use super::related::{Focus, Index};
use super::{Engine, secrets};
use crate::model::input::{
    Entry, Gap, Naming, Offer, Parsed, RESERVED_TYPES, Reach, Remarks, Scope, Subject, Ticket, Verdict,
};
use crate::model::{Blame, Finding, Message, NOT_CHECKED, Pool, Report, WholePool, parallel, wit};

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

/// What came of one entry, before waivers.
pub struct Outcome {
    pub(super) name: String,
    pub(super) naming: Naming,
    scope: Scope,
    /// An input that waits for the second phase.
    waiting: Option<Arc<dyn Parsed>>,
    /// The same, once it is known which other inputs it sees.
    ready: Option<Focus>,
    is_input: bool,
    pub(super) findings: Vec<Undecided>,
    pub(super) remarks: Remarks,
    skipped: Option<String>,
    debug: Vec<String>,
    unrecognised: Vec<String>,
    pools: Vec<Pool>,
    whole_pools: Vec<WholePool>,
    impact: Vec<Described>,
}

impl<'a> Run<'a> {
    pub fn new(engine: &'a Engine, goal: Goal, earlier: Earlier) -> Self {
        Self { engine, goal, earlier, tickets: AtomicUsize::new(0) }
    }

    /// The first phase, for one entry. Threads may read entries side by side.
    pub fn read(&self, Entry { name, naming, scope, verdict }: Entry) -> Outcome {
        let mut outcome = Outcome::new(name, naming, scope);
        outcome.is_input = matches!(verdict, Verdict::Input(_));
        match verdict {
            Verdict::Input(input) if input.reach() == Reach::WholeChange => {
                let focus = self.engine.focus_alone(Named { name: outcome.name.clone(), input }, &self.earlier);
                if self.engine.sets().any(PolicySet::reads_run) {
                    return Outcome { ready: Some(focus), ..outcome };
                }
                self.check(&focus, &[], &mut outcome);
                if focus.size >= FREE_ASIDE_FROM {
                    rayon::spawn(|| drop(focus));
                }
            }
            Verdict::Input(input) => outcome.waiting = Some(input),
            Verdict::Unrelated(why) if scope == Scope::AllRules => outcome.skipped = why.map(|why| why.to_string()),
            Verdict::Unrelated(_) => {}
            Verdict::NotChecked(_) if scope == Scope::LockedRules && !self.engine.catalog.has_locks => {}
            Verdict::NotChecked(Gap::Broken(cause)) => outcome.remarks.errors.push(cause),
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
    pub fn finish(self, outcomes: Vec<Outcome>) -> (Report, FxHashMap<Ticket, usize>) {
        let outcomes = self.check_waiting(outcomes);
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

    fn check_waiting(&self, mut outcomes: Vec<Outcome>) -> Vec<Outcome> {
        let (mut positions, mut current) = (Vec::new(), Vec::new());
        for (position, outcome) in outcomes.iter_mut().enumerate() {
            if let Some(input) = outcome.waiting.take() {
                positions.push(position);
                current.push(Named { name: outcome.name.clone(), input });
            }
        }
        let Engine { wanted, read_documents, .. } = self.engine;
        let inputs = pair::pair(current, &self.earlier, wanted);
        let index = Index::new(inputs, self.earlier.cluster.clone(), wanted, *read_documents);
        for gone in index.inputs.iter().filter(|input| input.role == Role::Gone) {
            positions.push(outcomes.len());
            outcomes
                .push(Outcome { is_input: true, ..Outcome::new(gone.name.clone(), Naming::Lasting, Scope::AllRules) });
        }
        for (at, position) in positions.into_iter().enumerate() {
            outcomes[position].ready = Some(Focus { index: Arc::clone(&index), at });
        }
        self.check_ready(&mut outcomes);
        if index.inputs.iter().map(|input| input.size).sum::<usize>() >= FREE_ASIDE_FROM {
            rayon::spawn(|| drop(index));
        }
        outcomes
    }

    fn check_ready(&self, outcomes: &mut [Outcome]) {
        let ready: Vec<_> = outcomes.iter_mut().filter_map(|outcome| Some((outcome.ready.take()?, outcome))).collect();
        let inputs: Vec<_> = ready.iter().map(|(focus, outcome)| (focus, outcome.scope)).collect();
        let limits = &self.engine.choices.limits;
        let by_set: Vec<_> = self.engine.sets().map(|set| groups::gather(set, limits, &inputs)).collect();
        parallel::map(ready.into_iter().enumerate().collect(), |(at, (focus, outcome))| {
            let groups: Vec<_> = by_set.iter().map(|groups| &groups[at]).collect();
            self.check(&focus, &groups, outcome);
        });
    }

    /// `groups` has those of each of the engine's sets, if the input has waited for them.
    fn check(&self, focus: &Focus, groups: &[&Groups], outcome: &mut Outcome) {
        let reader = Findings::new(focus);
        let (mut resources, mut errors) = (Vec::new(), Vec::new());
        let (mut groups, no_groups) = (groups.iter().copied(), Groups::default());
        let mut check = |set: &PolicySet| {
            let routes = set.route(focus, &mut errors);
            resources.extend(routes.resources());
            let limits = &self.engine.choices.limits;
            let is_whole = self.goal == Goal::Pools || set.reads_whole_pools();
            let groups = groups.next().unwrap_or(&no_groups);
            let job = Job { focus, policies: &set.all, routes: &routes, limits, is_whole, groups };
            let mut checked = secrets::check(job, &reader);
            errors.append(&mut checked.errors);
            checked
        };
        let checked = check(&self.engine.policies);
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
            findings::unite(&mut findings, check(set).findings);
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
        (outcome.findings, outcome.debug) = (findings, checked.debug);
        if focus.role == Role::Current {
            outcome.remarks = focus.input.remarks(&resources);
        }
        outcome.remarks.shows_no_change &= self.earlier.base.is_none();
        outcome.remarks.notices.extend_from_slice(&focus.notices);
        outcome.remarks.errors.extend(errors.into_iter().map(Into::into));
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

impl Outcome {
    fn new(name: String, naming: Naming, scope: Scope) -> Self {
        Self {
            name,
            naming,
            scope,
            waiting: None,
            ready: None,
            is_input: false,
            findings: Vec::new(),
            remarks: Remarks::default(),
            skipped: None,
            debug: Vec::new(),
            unrecognised: Vec::new(),
            pools: Vec::new(),
            whole_pools: Vec::new(),
            impact: Vec::new(),
        }
    }

    /// Its name, unless it was passed over.
    pub fn accounts_for(&self) -> Option<&str> {
        let is_passed_over = !self.is_input && self.findings.is_empty() && self.remarks.errors.is_empty();
        if is_passed_over { None } else { Some(&self.name) }
    }

    /// Its name, if it should have been an input and is none.
    pub fn was_not_read(&self) -> Option<&str> {
        if self.is_input { None } else { self.accounts_for() }
    }

    fn list_pools(&mut self, inventory: wit::Inventory, input: &Focus) {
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
        report.whole_pools.append(&mut self.whole_pools);
        if self.naming == Naming::ForThisRun {
            report.unnamed.push(self.name.clone());
        }
        if self.is_input {
            report.inputs.push(self.name);
        }
    }
}
