//! Finds the waiver or baseline entry that accepts a finding, and reports those that have outlived their use.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use chrono::{NaiveDate, Utc};
use rustc_hash::{FxHashMap, FxHashSet};

use super::waivers::{Group, Waivers};
use crate::engine::Catalog;
use crate::model::choices::Choices;
use crate::model::input::{Naming, Remarks};
use crate::model::waiver::{Comment, KnownFinding};
use crate::model::{Blame, Finding, Message, Report, files};

/// Where a finding is accepted, and why.
type Acceptance = (String, String);

/// The waivers at one place in a file, and the rules that they were used for.
type CommentUse = (Vec<Arc<Comment>>, BTreeSet<String>);

pub struct Acceptor<'a> {
    choices: &'a Choices,
    catalog: &'a Catalog,
    waivers: &'a Waivers,
    today: NaiveDate,
    /// The waivers for the current input.
    groups: Vec<(usize, &'a Group)>,
    /// What the baseline calls the current input, if it can know it.
    baseline_name: Option<String>,
    groups_in_run: FxHashMap<usize, &'a Group>,
    baseline_names_in_run: FxHashSet<String>,
    used_waivers: FxHashSet<usize>,
    used_baseline: FxHashMap<KnownFinding, usize>,
    /// By file and offset, since several inputs may share a file.
    comments: BTreeMap<(String, usize), CommentUse>,
}

impl<'a> Acceptor<'a> {
    pub fn new(choices: &'a Choices, catalog: &'a Catalog, waivers: &'a Waivers) -> Self {
        Self {
            choices,
            catalog,
            waivers,
            today: Utc::now().date_naive(),
            groups: Vec::new(),
            baseline_name: None,
            groups_in_run: FxHashMap::default(),
            baseline_names_in_run: FxHashSet::default(),
            used_waivers: FxHashSet::default(),
            used_baseline: FxHashMap::default(),
            comments: BTreeMap::new(),
        }
    }

    /// Starts on the findings of `input`, whose files hold the comments in `remarks`.
    pub fn begin(&mut self, input: &str, naming: Naming, remarks: &Remarks) {
        if !self.choices.waivers.is_empty() {
            self.groups = self.waivers.for_input(&files::relative(Path::new(input), &self.choices.directory));
            self.groups_in_run.extend(self.groups.iter().copied());
        }
        self.baseline_name = match &self.choices.baseline {
            Some(baseline) if naming == Naming::Lasting => {
                Some(files::relative(Path::new(input), files::directory_of(&baseline.path)))
            }
            _ => None,
        };
        self.baseline_names_in_run.extend(self.baseline_name.clone());
        for group in remarks.comments.chunk_by(|a, b| (&a.file, a.offset) == (&b.file, b.offset)) {
            let place = (group[0].file.clone(), group[0].offset);
            let (_, used) = self.comments.entry(place).or_insert_with(|| (group.into(), BTreeSet::new()));
            let rules = group.iter().flat_map(|comment| &comment.waiver).flat_map(|waiver| &waiver.rules);
            let is_about_a_change = |id: &&String| self.catalog.get(id).is_ok_and(|rule| rule.one_off);
            used.extend(rules.filter(|_| remarks.shows_no_change).filter(is_about_a_change).cloned());
        }
    }

    pub fn accept(&mut self, finding: &Finding, comments: &[Arc<Comment>]) -> Option<Acceptance> {
        // Both are asked, so that neither is reported as unused.
        let (by_comment, by_configuration) = (self.by_comment(finding, comments), self.by_configuration(finding));
        let acceptance = by_comment.or(by_configuration).or_else(|| self.by_baseline(finding));
        if finding.locked { None } else { acceptance }
    }

    fn has_expired(&self, last_day: Option<NaiveDate>) -> bool {
        last_day.is_some_and(|last_day| last_day < self.today)
    }

    fn by_comment(&mut self, finding: &Finding, comments: &[Arc<Comment>]) -> Option<Acceptance> {
        let mut acceptance = None;
        for comment in comments {
            let Ok(waiver) = &comment.waiver else { continue };
            if !waiver.rules.contains(&finding.rule) {
                continue;
            }
            if let Some((_, used)) = self.comments.get_mut(&(comment.file.clone(), comment.offset)) {
                used.insert(finding.rule.clone());
            }
            if !self.has_expired(waiver.until) && (waiver.until.is_some() || !finding.one_off) {
                acceptance.get_or_insert((format!("{}:{}", comment.file, comment.line), waiver.reason.clone()));
            }
        }
        acceptance
    }

    fn by_configuration(&mut self, finding: &Finding) -> Option<Acceptance> {
        let all = &self.choices.waivers;
        let for_address = self.groups.iter().flat_map(|(_, group)| group.for_address(&finding.address));
        let matching: Vec<_> = for_address.filter(|at| all[*at].rule == finding.rule).collect();
        self.used_waivers.extend(&matching);
        let first = matching.into_iter().filter(|at| !self.has_expired(all[*at].expires)).min()?;
        Some((self.choices.origin.clone(), all[first].reason.clone()))
    }

    /// The baseline accepts a finding as often as it lists it, at that severity or above.
    fn by_baseline(&mut self, finding: &Finding) -> Option<Acceptance> {
        if finding.one_off {
            return None;
        }
        let (baseline, known) =
            (self.choices.baseline.as_ref()?, KnownFinding::of(finding, self.baseline_name.clone()?));
        let listed = baseline.findings.get(&known)?.iter().filter(|severity| **severity >= finding.severity).count();
        let used = self.used_baseline.entry(known).or_default();
        *used += 1;
        if *used > listed {
            return None;
        }
        Some((files::display(&baseline.path), "in the baseline".into()))
    }

    /// Reports the waivers that are wrong, expired or unused.
    pub fn review(self, report: &mut Report) {
        let in_run: FxHashSet<_> = self.groups_in_run.values().flat_map(|group| &group.members).collect();
        for (position, waiver) in self.choices.waivers.iter().enumerate() {
            let is_unused = in_run.contains(&position) && !self.used_waivers.contains(&position);
            if let Some(state) = self.state(&waiver.rule, waiver.expires, is_unused) {
                let message = format!("the waiver of `{}` for `{}` {state}", waiver.rule, waiver.address);
                report.notices.push(Message::new(&self.choices.origin, message));
            }
        }
        for (comments, used) in self.comments.values() {
            for comment in comments {
                self.review_comment(comment, used, report);
            }
        }
        if let Some(baseline) = &self.choices.baseline {
            let of_this_run =
                baseline.findings.keys().filter(|known| self.baseline_names_in_run.contains(&known.input));
            let stale = of_this_run.filter(|known| !self.used_baseline.contains_key(known)).count();
            if stale > 0 {
                let message = format!("{stale} of its findings no longer occur; `poolguard baseline` drops them");
                report.notices.push(Message::new(files::display(&baseline.path), message));
            }
        }
    }

    fn review_comment(&self, comment: &Comment, used: &BTreeSet<String>, report: &mut Report) {
        let about = |message: String| Message {
            blame: Blame::Waiver,
            ..Message::new(&comment.file, format!("line {}: {message}", comment.line))
        };
        let waiver = match &comment.waiver {
            Ok(waiver) => waiver,
            Err(fault) => return report.errors.push(about(fault.to_string())),
        };
        for rule in &waiver.rules {
            if let Err(fault) = self.catalog.check_waiver(rule, waiver.until.is_some()) {
                report.errors.push(about(fault.to_string()));
            } else if let Some(state) = self.state(rule, waiver.until, !used.contains(rule)) {
                report.notices.push(about(format!("the waiver of `{rule}` {state}")));
            }
        }
    }

    /// What to tell the user about a waiver, if anything.
    fn state(&self, rule: &str, last_day: Option<NaiveDate>, is_unused: bool) -> Option<String> {
        if self.catalog.is_locked(rule) {
            Some("has no effect, since a bundle locks the rule".into())
        } else if self.has_expired(last_day) {
            Some(format!("expired on {}", last_day?))
        } else if is_unused && self.catalog.is_on(rule) {
            Some("is unused".into())
        } else {
            None
        }
    }
}
