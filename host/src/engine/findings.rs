//! Turns what policies said about one input into located findings.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::policy::Policy;
use super::run::Run;
use super::{Engine, Outcome};
use crate::decide::inline::Comment;
use crate::fix::Proposal;
use crate::input::{Home, Loaded};
use crate::locate::{self, Place, Trees};
use crate::plan::Plan;
use crate::sandbox::wit::{self, Subject};
use crate::{Finding, Input, Pool, Severity, attribute};

/// How many undecided checks a note names.
const LISTED: usize = 5;

/// A finding that waivers have yet to be applied to.
pub struct Judged {
    pub finding: Finding,
    pub waivers: Vec<Arc<Comment>>,
    pub proposal: Option<Proposal>,
    needs_source: bool,
}

impl Engine {
    pub(super) fn judge(&self, loaded: &Loaded, input: &Input, is_fixing: bool, outcome: &mut Outcome) {
        let mut judge = Judge {
            loaded,
            input,
            is_fixing,
            name: input.name(),
            trees: Trees::default(),
            by_address: OnceCell::new(),
        };
        let mut routed = Vec::new();
        for (position, set) in self.sets.iter().enumerate() {
            let mut run = Run::start(set, loaded, &outcome.name, &self.config.limits);
            let mut found = Vec::new();
            for (policy, findings) in run.check() {
                let judged =
                    findings.into_iter().filter_map(|finding| judge.finding(policy, finding, &mut routed).transpose());
                match judged.collect::<Result<Vec<_>, _>>() {
                    Ok(mut judged) => found.append(&mut judged),
                    Err(cause) => run.errors.push(policy.failed(&cause)),
                }
            }
            unite(&mut outcome.findings, found);
            routed.extend(run.routed());
            if position == 0 {
                outcome.pools = run.common.inventory.pools.iter().map(|pool| Pool::new(&outcome.name, pool)).collect();
                let unread =
                    run.common.inventory.unrecognised.iter().filter_map(|other| loaded.address(other.resource_id));
                outcome.unrecognised = unread
                    .map(|address| format!("{address} looks like a pool, but no provider could read it"))
                    .collect();
                outcome.debug = run.debug;
            }
            outcome.errors.append(&mut run.errors);
        }
        routed.sort_unstable();
        routed.dedup();
        outcome.findings.retain(|judged| judged.finding.locked || !input.is_excluded);
        outcome.findings.sort_by(|a, b| a.finding.order().cmp(&b.finding.order()));
        match loaded {
            Loaded::Documents(documents) => outcome.comments.clone_from(&documents.waivers),
            Loaded::Plan(plan) => {
                outcome.errors.extend(self.undecided_lock(&outcome.findings));
                fold_undecided(
                    &mut outcome.findings,
                    routed.iter().any(|id| plan.declaration(*id).is_some_and(|it| it.disagrees)),
                );
                outcome.comments = comments_in_source(plan, &routed);
                outcome.notices.extend(plan.partial_notice());
                outcome.errors.extend(plan.source.problems());
                if is_fixing {
                    outcome.proposals.count_instances(plan, &routed);
                }
            }
        }
        let mut seen = FxHashSet::default();
        outcome.errors.retain(|error| seen.insert(error.clone()));
    }

    /// Keeping the source away must not silence a rule that is locked as an error.
    fn undecided_lock(&self, findings: &[Judged]) -> Option<String> {
        let is_error = |id| self.catalog.get(id).is_ok_and(|rule| rule.severity == Severity::Error);
        let mut undecided = findings.iter().filter(|judged| judged.needs_source).map(|judged| &judged.finding);
        let Finding { rule, address, .. } = undecided.find(|finding| finding.locked && is_error(&finding.rule))?;
        Some(format!("the locked rule `{rule}` needs the source of {address}; give it with `--source DIR`"))
    }
}

struct Judge<'a> {
    loaded: &'a Loaded,
    input: &'a Input,
    is_fixing: bool,
    name: String,
    trees: Trees<'a>,
    by_address: OnceCell<FxHashMap<&'a str, u32>>,
}

impl<'a> Judge<'a> {
    /// A finding of a rule that is off gives nothing. Its resource is added to `concerned`.
    fn finding(
        &mut self,
        policy: &Policy,
        finding: wit::Finding,
        concerned: &mut Vec<u32>,
    ) -> Result<Option<Judged>, String> {
        let rule = policy
            .rules
            .get(&finding.rule)
            .ok_or_else(|| format!("it reported `{}`, a rule that it did not declare", finding.rule))?;
        let Some(rule) = rule else { return Ok(None) };
        let (id, document) =
            self.subject(&finding.subject).ok_or("it reported on a resource that is not in the input")?;
        concerned.extend(id);
        let address = match &finding.subject {
            Subject::Address(address) => address,
            _ => id.and_then(|id| self.loaded.address(id)).unwrap_or_default(),
        };
        let path = attribute::parse(finding.path.as_deref().unwrap_or_default());
        let place: Option<Place> = match self.loaded {
            Loaded::Plan(plan) => id.and_then(|id| locate::in_source(plan, id, &path)),
            Loaded::Documents(documents) => {
                let home = document.or_else(|| Some(&documents.objects[id? as usize].home));
                home.and_then(|home| self.trees.place(documents, home, address, &path))
            }
        };
        let Place { location, waivers } = place.unwrap_or_default();
        let severity = match finding.severity.map(Severity::from) {
            // A note often says that the rule could not decide, which no configuration makes certain.
            Some(own) if own == Severity::Note || !rule.is_overridden => own,
            _ => rule.severity,
        };
        let has_fix = !finding.fix.is_empty();
        let proposal = id
            .filter(|_| has_fix && self.is_fixing)
            .map(|id| Proposal::new(self.loaded, self.input.is_file, id, &finding.fix));
        let reported = Finding {
            rule: finding.rule,
            severity,
            address: address.into(),
            message: finding.message,
            help: finding.help.unwrap_or_default(),
            input: self.name.clone(),
            location,
            attribute: finding.path.clone().filter(|path| !path.is_empty()),
            policy: policy.name.clone(),
            bundle: policy.bundle.clone(),
            one_off: rule.one_off,
            locked: rule.locked,
            has_fix,
            key: finding.key.unwrap_or_default(),
            is_builtin: policy.is_builtin,
        };
        Ok(Some(Judged {
            finding: reported,
            waivers,
            proposal,
            needs_source: finding.needs_source && severity == Severity::Note,
        }))
    }

    /// The resource that a finding is about, and the document if it names that. Neither need exist.
    fn subject(&self, subject: &Subject) -> Option<(Option<u32>, Option<&'a Home>)> {
        let loaded = self.loaded;
        match (subject, loaded) {
            (Subject::ResourceId(id), _) => loaded.address(*id).map(|_| (Some(*id), None)),
            (Subject::Address(address), _) => {
                let index = || loaded.types().filter_map(|(id, _)| Some((loaded.address(id)?, id))).collect();
                Some((self.by_address.get_or_init(index).get(address.as_str()).copied(), None))
            }
            (Subject::DocumentId(id), Loaded::Plan(_)) => (*id == 0).then_some((None, None)),
            (Subject::DocumentId(id), Loaded::Documents(documents)) => {
                let whole = documents.wholes.get(*id as usize)?;
                let sole = documents.objects[whole.objects.clone()]
                    .first()
                    .filter(|object| object.home.path == whole.home.path);
                Some((sole.map(|_| whole.objects.start as u32), Some(&whole.home)))
            }
        }
    }
}

/// Adds `more` to `findings`. A finding that both have stays once, at the higher severity.
fn unite(findings: &mut Vec<Judged>, more: Vec<Judged>) {
    let identity = |Judged { finding, .. }: &Judged| {
        let place = finding.location.as_ref().map(|location| (location.line, location.column));
        ([&finding.policy, &finding.rule, &finding.address, &finding.key].map(String::clone), place)
    };
    let known: FxHashMap<_, _> = findings.iter().enumerate().map(|(at, judged)| (identity(judged), at)).collect();
    for judged in more {
        match (!known.is_empty()).then(|| known.get(&identity(&judged))).flatten() {
            Some(at) if findings[*at].finding.severity > judged.finding.severity => {}
            Some(at) => findings[*at] = judged,
            None => findings.push(judged),
        }
    }
}

/// Says once, not once for each pool, what only the source can settle.
fn fold_undecided(findings: &mut Vec<Judged>, source_disagrees: bool) {
    let undecided: Vec<_> = findings.extract_if(.., |judged| judged.needs_source).collect();
    let mut subjects: Vec<_> =
        undecided.iter().map(|Judged { finding, .. }| format!("{} on {}", finding.rule, finding.address)).collect();
    subjects.dedup();
    let Some(mut note) = undecided.into_iter().next() else { return };
    let why = if source_disagrees {
        "the source at hand is not the one that was planned"
    } else {
        "the plan's source is not at hand"
    };
    let count = crate::report::plural(subjects.len(), "check");
    note.finding.message = format!("{count} could not be decided, since {why}; `--source DIR` settles it");
    if subjects.len() > LISTED {
        subjects.splice(LISTED.., [format!("and {} more", subjects.len() - LISTED)]);
    }
    note.finding.help = format!(
        "Plan JSON has no `lifecycle` blocks. Give the root module, after `terraform init` if it has remote modules.\nUndecided: {}",
        subjects.join(", ")
    );
    findings.push(note);
}

/// The inline waivers in the files that declare these resources, and in the rest of the root module.
fn comments_in_source(plan: &Plan, ids: &[u32]) -> Vec<Arc<Comment>> {
    let declarations = ids.iter().filter_map(|id| plan.declaration(*id));
    let blocks = declarations.flat_map(|declaration| declaration.editable().into_iter().chain(&declaration.calls));
    let mut files: Vec<_> = blocks.flat_map(|block| &block.layers).map(|layer| &layer.file).collect();
    let root = (!files.is_empty()).then(|| plan.source.root_module()).flatten();
    files.extend(root.iter().flat_map(|root| plan.source.files(root)));
    let mut seen = FxHashSet::default();
    files.retain(|file| seen.insert(Arc::as_ptr(file)));
    files.iter().flat_map(|file| file.waivers.iter().cloned()).collect()
}
