//! Checks what a policy said of an input, and turns it into findings with a place.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::impact::Described;
use super::policy::{CheckError, Fault, Policy};
use super::related::Focus;
use crate::model::bindings::exports::poolguard::policy::ranking::{Assessment, Ranked};
use crate::model::input::{Place, Spot, Subject, Ticket, Unchecked};
use crate::model::waiver::Comment;
use crate::model::{Finding, NOT_CHECKED, Severity, wit};

/// A finding that waivers have yet to be applied to.
pub struct Undecided {
    pub finding: Finding,
    pub subject: Subject,
    pub comments: Vec<Arc<Comment>>,
    pub edits: Vec<wit::Edit>,
    pub ticket: Option<Ticket>,
    pub needs_source: bool,
    /// For a locked rule, the findings that take its place if they stand.
    pub replaced_by: Vec<Identity>,
    /// The findings whose help removes this one too, best first.
    pub caused_by: Vec<Identity>,
}

/// What makes the findings of two passes the same one: policy, rule, key and subject.
pub type Identity = (String, String, String, Subject);

impl Undecided {
    pub fn new(finding: Finding, subject: Subject) -> Self {
        let (comments, edits, replaced_by, caused_by) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        Self { finding, subject, comments, edits, ticket: None, needs_source: false, replaced_by, caused_by }
    }

    pub fn identity(&self) -> Identity {
        (self.finding.policy.clone(), self.finding.rule.clone(), self.finding.key.clone(), self.subject)
    }
}

impl Finding {
    /// An error with a rule, an input and a message, and nothing else yet.
    pub(super) fn bare(rule: String, input: &str, message: String) -> Self {
        Self {
            rule,
            severity: Severity::Error,
            address: String::new(),
            message,
            help: String::new(),
            input: input.into(),
            location: None,
            attribute: None,
            policy: "poolguard".into(),
            bundle: None,
            one_off: false,
            locked: false,
            has_fix: false,
            is_editable: false,
            caused_by: None,
            key: String::new(),
            is_builtin: true,
            is_summary: false,
        }
    }
}

/// Reads the findings of policies on one input.
pub struct Findings<'a> {
    focus: &'a Focus,
    by_address: OnceCell<FxHashMap<&'a str, u32>>,
}

impl<'a> Findings<'a> {
    pub fn new(focus: &'a Focus) -> Self {
        Self { focus, by_address: OnceCell::new() }
    }

    /// Keeps the findings of rules that are on, unless another takes their place. `pools` is what the policy was given.
    pub fn read(
        &self,
        policy: &Policy,
        said: Assessment,
        pools: &[wit::Pool],
    ) -> Result<(Vec<Undecided>, Vec<Described>), CheckError> {
        let (mut all, mut replacements, mut causes, mut is_on) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for Ranked { finding, replaced_by, caused_by } in said.findings {
            is_on.push(policy.rules.get(&finding.rule).is_none_or(|rule| rule.enabled));
            all.push(self.read_one(policy, finding).map_err(|fault| policy.failed(fault))?);
            replacements.push(replaced_by);
            causes.push(caused_by);
        }
        let invented = || policy.failed(Fault::InventedLink);
        for (at, causes) in causes.iter().enumerate() {
            all[at].caused_by = identities(&all, causes).ok_or_else(invented)?;
        }
        let mut described = Vec::new();
        for impact in said.impact {
            let pool = pools.get(impact.pool as usize).ok_or_else(invented)?;
            let findings = identities(&all, &impact.findings).ok_or_else(invented)?;
            described.push(Described::new(&self.focus.name, pool, impact, findings));
        }
        let mut is_kept = is_on.clone();
        for (at, replacements) in replacements.into_iter().enumerate() {
            for other in replacements.into_iter().map(|other| other as usize) {
                if other == at || other >= all.len() {
                    return Err(policy.failed(Fault::InventedReplacement));
                }
                if all[at].finding.locked {
                    let identity = all[other].identity();
                    all[at].replaced_by.push(identity);
                } else if is_on[other] {
                    is_kept[at] = false;
                }
            }
        }
        let kept = all.into_iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(finding, _)| finding);
        Ok((kept.collect(), described))
    }

    fn read_one(&self, policy: &Policy, said: wit::Finding) -> Result<Undecided, Fault> {
        let subject = self.subject(&said.subject).ok_or(Fault::InventedResource)?;
        let address = match said.subject {
            wit::Subject::Address(address) => address,
            _ => self.address(subject),
        };
        let mut finding = Finding {
            address,
            help: said.help.unwrap_or_default(),
            attribute: said.path.filter(|path| !path.is_empty()),
            policy: policy.name.clone(),
            bundle: policy.bundle.clone(),
            has_fix: !said.fix.is_empty(),
            key: said.key.unwrap_or_default(),
            is_builtin: policy.is_builtin,
            ..Finding::bare(said.rule, &self.focus.name, said.message)
        };
        // Any policy may say that something was not checked, with no rule for it.
        if finding.rule != NOT_CHECKED {
            let rule = policy.rules.get(&finding.rule).ok_or_else(|| Fault::UndeclaredRule(finding.rule.clone()))?;
            (finding.one_off, finding.locked) = (rule.one_off, rule.locked);
            finding.severity = match said.severity.map(Severity::from) {
                // A note often says that the rule could not decide, which no configuration makes certain.
                Some(own) if own == Severity::Note || !rule.is_overridden => own,
                _ => rule.severity,
            };
        }
        let needs_source = said.needs_source && finding.severity == Severity::Note;
        Ok(Undecided { edits: said.fix, needs_source, ..Undecided::new(finding, subject) })
    }

    /// The findings on what the input, or a discoverer, takes for pools that cannot be read.
    pub fn unchecked(&self, unrecognised: &[wit::Unrecognised]) -> Vec<Undecided> {
        let mut stand_ins: BTreeSet<_> = unrecognised.iter().map(|other| other.resource_id).collect();
        let mut gaps = self.focus.input.doubts();
        // What a discoverer has handed back gets a note from that policy.
        gaps.retain(|(id, _)| self.focus.holds(*id) && !stand_ins.contains(id));
        stand_ins.extend(self.focus.uncompared());
        gaps.extend(stand_ins.into_iter().filter_map(|id| Some((id, self.focus.unchecked(id)?))));
        let mut findings = Vec::new();
        for (id, Unchecked { severity, message, help }) in gaps {
            let subject = Subject { resource: Some(id), document: None };
            let bare = Finding::bare(NOT_CHECKED.into(), &self.focus.name, message);
            let finding = Finding { severity, address: self.address(subject), help: help.into(), ..bare };
            findings.push(Undecided::new(finding, subject));
        }
        findings
    }

    pub fn address(&self, subject: Subject) -> String {
        subject.resource.and_then(|id| self.focus.address(id)).unwrap_or_default().into()
    }

    /// An address that the input lacks is no fault: a policy may be asking for that resource.
    fn subject(&self, said: &wit::Subject) -> Option<Subject> {
        let resource = match said {
            wit::Subject::DocumentId(id) => return self.focus.input.subject_of(*id),
            wit::Subject::ResourceId(id) => Some(self.focus.address(*id).and(Some(*id))?),
            wit::Subject::Address(address) => {
                let index = || self.focus.types().filter_map(|(id, _)| Some((self.focus.address(id)?, id))).collect();
                self.by_address.get_or_init(index).get(address.as_str()).copied()
            }
        };
        Some(Subject { resource, document: None })
    }

    /// Gives each finding its place, and the waivers that are written there.
    pub fn locate(&self, findings: &mut [Undecided]) {
        let spots = findings.iter().map(|Undecided { finding, subject, .. }| Spot {
            subject: *subject,
            path: finding.attribute.as_deref().unwrap_or_default(),
            is_part: !finding.key.is_empty(),
        });
        let places = self.focus.locate(&spots.collect::<Vec<_>>());
        for (undecided, Place { location, is_editable, comments }) in findings.iter_mut().zip(places) {
            (undecided.finding.location, undecided.comments) = (location, comments);
            undecided.finding.is_editable = is_editable;
            let attribute = &mut undecided.finding.attribute;
            if let Some((.., within)) = attribute.as_deref().and_then(|path| self.focus.split_related(path)) {
                *attribute = Some(within.into());
                undecided.edits.clear();
                undecided.finding.has_fix = false;
            }
        }
    }
}

fn identities(findings: &[Undecided], positions: &[u32]) -> Option<Vec<Identity>> {
    positions.iter().map(|at| findings.get(*at as usize).map(Undecided::identity)).collect()
}

/// Adds `more` to `findings`. A finding that both have stays once, at the higher severity.
pub fn unite(findings: &mut Vec<Undecided>, more: Vec<Undecided>) {
    let known: FxHashMap<_, _> = findings.iter().enumerate().map(|(at, known)| (known.identity(), at)).collect();
    for new in more {
        match known.get(&new.identity()) {
            Some(at) if findings[*at].finding.severity > new.finding.severity => {}
            Some(at) => findings[*at] = new,
            None => findings.push(new),
        }
    }
}
