//! Which findings are waived, and which waivers have outlived their use.

mod baseline;
pub mod inline;
mod waivers;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use chrono::{NaiveDate, Utc};
use rustc_hash::{FxHashMap, FxHashSet};

pub use baseline::Baseline;
use inline::Comment;
pub use waivers::Waivers;

use crate::engine::Catalog;
use crate::{Config, Finding, Message, Report, Waived, files};

/// The waivers at one place, and the rules that they were used for.
type CommentUse = (Vec<Arc<Comment>>, BTreeSet<String>);

/// The decisions of one run.
pub struct Decisions<'a> {
    config: &'a Config,
    catalog: &'a Catalog,
    waivers: &'a Waivers,
    baseline: Option<&'a Baseline>,
    today: NaiveDate,
    /// Each input so far, as the configuration and as the baseline name it. The last is current.
    inputs: Vec<(String, String)>,
    used_waivers: FxHashSet<usize>,
    used_baseline: FxHashMap<baseline::Identity, usize>,
    /// By file and offset, since several plans may share a module.
    comments: BTreeMap<(String, usize), CommentUse>,
}

impl<'a> Decisions<'a> {
    pub fn new(config: &'a Config, catalog: &'a Catalog, waivers: &'a Waivers, baseline: Option<&'a Baseline>) -> Self {
        Self {
            config,
            catalog,
            waivers,
            baseline,
            today: Utc::now().date_naive(),
            inputs: Vec::new(),
            used_waivers: FxHashSet::default(),
            used_baseline: FxHashMap::default(),
            comments: BTreeMap::new(),
        }
    }

    /// Starts on the findings of `input`, whose files hold `comments`.
    pub fn begin(&mut self, input: &str, comments: &[Arc<Comment>]) {
        let relative = |base| files::relative(Path::new(input), base);
        let in_config = (!self.config.waivers.is_empty()).then(|| relative(self.config.directory()));
        let in_baseline = self.baseline.map(|baseline| relative(files::directory_of(&baseline.path)));
        self.inputs.push((in_config.unwrap_or_default(), in_baseline.unwrap_or_default()));
        for group in comments.chunk_by(|a, b| (&a.file, a.offset) == (&b.file, b.offset)) {
            self.comments
                .entry((group[0].file.clone(), group[0].offset))
                .or_insert_with(|| (group.into(), BTreeSet::new()));
        }
    }

    /// Puts a finding among the report's findings, or its waived ones. Returns whether it stands.
    pub fn decide(&mut self, finding: Finding, comments: &[Arc<Comment>], report: &mut Report) -> bool {
        let waivers = [self.by_comment(&finding, comments), self.by_config(&finding)];
        let waiver =
            waivers.into_iter().flatten().next().or_else(|| self.by_baseline(&finding)).filter(|_| !finding.locked);
        let stands = waiver.is_none();
        match waiver {
            Some((waived_by, reason)) => report.waived.push(Waived { finding, waived_by, reason }),
            None => report.findings.push(finding),
        }
        stands
    }

    fn has_expired(&self, last_day: Option<NaiveDate>) -> bool {
        last_day.is_some_and(|last_day| last_day < self.today)
    }

    fn by_comment(&mut self, finding: &Finding, comments: &[Arc<Comment>]) -> Option<(String, String)> {
        let mut waiver = None;
        for comment in comments {
            let Some(terms) = comment.terms.as_ref().ok().filter(|terms| terms.rules.contains(&finding.rule)) else {
                continue;
            };
            if let Some((_, used)) = self.comments.get_mut(&(comment.file.clone(), comment.offset)) {
                used.insert(finding.rule.clone());
            }
            if !self.has_expired(terms.until) && (terms.until.is_some() || !finding.one_off) {
                waiver.get_or_insert((format!("{}:{}", comment.file, comment.line), terms.reason.clone()));
            }
        }
        waiver
    }

    fn by_config(&mut self, finding: &Finding) -> Option<(String, String)> {
        let matching = self.waivers.matching(&self.config.waivers, finding, &self.inputs.last()?.0);
        self.used_waivers.extend(&matching);
        let waiver = matching
            .iter()
            .map(|index| &self.config.waivers[*index])
            .find(|waiver| !self.has_expired(waiver.expires))?;
        Some((self.config.origin(), waiver.reason.clone()))
    }

    fn by_baseline(&mut self, finding: &Finding) -> Option<(String, String)> {
        let baseline = self.baseline.filter(|_| !finding.one_off)?;
        let is_known = baseline.covers(finding, &self.inputs.last()?.1, &mut self.used_baseline);
        is_known.then(|| (files::display(&baseline.path), "in the baseline".into()))
    }

    /// What to tell the user about a waiver, if anything.
    fn review(&self, rule: &str, last_day: Option<NaiveDate>, is_used: bool) -> Option<String> {
        match last_day {
            _ if self.catalog.is_locked(rule) => Some("has no effect, since a bundle locks the rule".into()),
            Some(day) if self.has_expired(last_day) => Some(format!("expired on {day}")),
            _ => (!is_used && self.catalog.is_on(rule)).then(|| "is unused".into()),
        }
    }

    /// Reports the waivers that are wrong, expired or unused.
    pub fn finish(self, report: &mut Report) {
        for (index, waiver) in self.config.waivers.iter().enumerate() {
            let is_elsewhere = !self.inputs.iter().any(|(input, _)| self.waivers.is_for_input(index, input));
            if let Some(state) =
                self.review(&waiver.rule, waiver.expires, is_elsewhere || self.used_waivers.contains(&index))
            {
                let message = format!("the waiver of `{}` for `{}` {state}", waiver.rule, waiver.address);
                report.notices.push(Message::new(self.config.origin(), message));
            }
        }
        for (comments, used) in self.comments.values() {
            comments.iter().for_each(|comment| self.review_comment(comment, used, report));
        }
        if let Some(baseline) = self.baseline {
            let checked: FxHashSet<_> = self.inputs.iter().map(|(_, input)| input.as_str()).collect();
            if let stale @ 1.. = baseline.stale(|input| checked.contains(input), &self.used_baseline) {
                let message = format!("{stale} of its findings no longer occur; `poolguard baseline` drops them");
                report.notices.push(Message::new(files::display(&baseline.path), message));
            }
        }
    }

    fn review_comment(&self, comment: &Comment, used: &BTreeSet<String>, report: &mut Report) {
        let about = |message: &str| Message {
            is_about_waiver: true,
            ..Message::new(&comment.file, format!("line {}: {message}", comment.line))
        };
        let terms = match &comment.terms {
            Ok(terms) => terms,
            Err(fault) => return report.errors.push(about(fault)),
        };
        for rule in &terms.rules {
            if let Err(fault) = self.catalog.check_waiver(rule, terms.until.is_some()) {
                report.errors.push(about(&fault));
            } else if let Some(state) = self.review(rule, terms.until, used.contains(rule)) {
                report.notices.push(about(&format!("the waiver of `{rule}` {state}")));
            }
        }
    }
}
