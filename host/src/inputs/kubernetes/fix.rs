//! Decides which edits of manifests are safe, and gathers them by file.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};

use super::documents::Site;
use super::manifests::Manifests;
use super::mask::SECRET_KEYS;
use super::rewrite::{self, Write};
use crate::inputs::reader::Origin;
use crate::inputs::text::attribute::{self, Step};
use crate::inputs::text::change::{NotFixed, Resolution, identity};
use crate::inputs::text::patch::Showable;
use crate::inputs::text::secrets::{Secrets, holds_placeholder};
use crate::inputs::text::tree::{self, Kind, Node, Syntax};
use crate::inputs::text::{self as text, Span, Text, lock};
use crate::model::input::{Offer, Ticket};
use crate::model::wit::Edit;

/// The edits that the findings of a run offer.
#[derive(Clone, Default)]
pub struct Offers(Arc<Mutex<Vec<(Ticket, Change)>>>);

impl Offers {
    pub fn add(&self, file: &Manifests, offers: &[Offer]) {
        lock(&self.0).extend(offers.iter().map(|offer| (offer.ticket, Change::new(file, offer.resource, offer.edits))));
    }

    pub fn resolve(&self, standing: &FxHashMap<Ticket, usize>, resolution: &mut Resolution) {
        let offers = std::mem::take(&mut *lock(&self.0)).into_iter();
        let mut proposals: Vec<_> =
            offers.filter_map(|(ticket, change)| Some((*standing.get(&ticket)?, change))).collect();
        proposals.sort_by_key(|(finding, _)| *finding);
        resolve(proposals, resolution);
    }
}

struct Change {
    text: Arc<Text>,
    secrets: Arc<Secrets>,
    syntax: Syntax,
    site: Site,
    writes: Result<Vec<Write>, NotFixed>,
}

impl Change {
    fn new(documents: &Manifests, id: u32, edits: &[Edit]) -> Self {
        let site = documents.objects[id as usize].site.clone();
        let from_root = |path: &str| {
            site.path.iter().cloned().chain(attribute::parse(path).into_iter().map(Step::into_owned)).collect()
        };
        let write = |edit: &Edit| match edit {
            _ if documents.origin == Origin::Rendered => Err(NotFixed::Rendered),
            _ if documents.origin != Origin::Disk => Err(NotFixed::NotAFile),
            _ if documents.text.is_lossy => Err(NotFixed::NotUtf8),
            Edit::RemoveField(path) => Ok((from_root(path), None)),
            Edit::SetField(field) if holds_placeholder(&field.json) => Err(NotFixed::MaskedValue),
            Edit::SetField(field) => Ok((
                from_root(&field.path),
                Some(serde_json::from_str(&field.json).map_err(|_| NotFixed::InvalidValue)?),
            )),
            _ => Err(NotFixed::EditForSource),
        };
        let writes = edits.iter().map(write).collect();
        Self {
            text: Arc::clone(&documents.text),
            secrets: Arc::clone(&documents.secrets),
            syntax: documents.syntax,
            site,
            writes,
        }
    }

    fn writes(&self) -> &[Write] {
        self.writes.as_deref().unwrap_or_default()
    }

    fn passes_an_anchor(&self, root: &Node) -> bool {
        let is_shared =
            |path: &[Step]| (0..=path.len()).any(|depth| root.at(&path[..depth]).is_some_and(|node| node.is_shared));
        self.writes().iter().any(|(path, _)| is_shared(path))
    }
}

/// A finding's position in the report, and its edits.
type Proposal = (usize, Change);

fn resolve(proposals: Vec<Proposal>, resolution: &mut Resolution) {
    // By file, and then by where the document starts.
    let mut files = BTreeMap::<PathBuf, BTreeMap<usize, Vec<&Proposal>>>::new();
    for group in proposals.chunk_by(|a, b| Arc::ptr_eq(&a.1.text, &b.1.text)) {
        let documents = files.entry(identity(&group[0].1.text.path)).or_default();
        for proposal in group {
            documents.entry(proposal.1.site.document.start).or_default().push(proposal);
        }
    }
    for documents in files.into_values() {
        let Some((_, Change { text, secrets, .. })) = documents.values().flatten().next() else { continue };
        let (mut splices, earlier_verdicts) = (Vec::new(), resolution.verdicts.len());
        let mut showable = Showable { spans: Vec::new(), secrets: Arc::clone(secrets) };
        for proposals in documents.values() {
            if let Some(fixed) = fix_document(proposals, resolution, &mut showable.spans) {
                splices.push((proposals[0].1.site.document.clone(), fixed));
            }
        }
        let fixed = resolution.verdicts[earlier_verdicts..].iter().filter(|(_, verdict)| verdict.is_ok());
        let findings = fixed.map(|(finding, _)| *finding).collect();
        resolution.rewrite(text, text::splice(text, splices), findings, showable);
    }
}

/// Tries all the edits, since all users of an anchor may want the same; then those that pass none.
fn fix_document(proposals: &[&Proposal], resolution: &mut Resolution, showable: &mut Vec<Span>) -> Option<String> {
    let Change { text, syntax, site, .. } = &proposals[0].1;
    let Ok(root) = tree::parse_one(text, *syntax, site.document.clone()) else {
        resolution.verdicts.extend(proposals.iter().map(|(finding, _)| (*finding, Err(NotFixed::WouldNotParse))));
        return None;
    };
    let document = &text[site.document.clone()];
    let changes = || proposals.iter().map(|(_, change)| change);
    let mut fixed = rewrite::apply(document, *syntax, changes().flat_map(Change::writes));
    let spares_anchors = fixed.is_err();
    if spares_anchors {
        let unshared = changes().filter(|change| !change.passes_an_anchor(&root));
        fixed = rewrite::apply(document, *syntax, unshared.flat_map(Change::writes));
    }
    for (finding, change) in proposals.iter().copied() {
        let verdict = match (&change.writes, &fixed) {
            (Err(reason), _) => Err(*reason),
            _ if spares_anchors && change.passes_an_anchor(&root) => Err(NotFixed::SharedAnchor),
            (_, Err(reason)) => Err(*reason),
            _ => Ok(()),
        };
        resolution.verdicts.push((*finding, verdict));
    }
    add_showable(&root, changes().flat_map(Change::writes), showable);
    fixed.ok()
}

/// A patch may show the keys on the way to an edit, the value that it replaces, and the numbers and booleans beside it.
fn add_showable<'a>(root: &Node, writes: impl Iterator<Item = &'a Write>, spans: &mut Vec<Span>) {
    let mut seen_parents = FxHashSet::default();
    for (path, _) in writes {
        if path.iter().any(|step| SECRET_KEYS.contains(&step.as_key().as_ref())) {
            continue;
        }
        let (mut parent, mut node) = (root, Some(root));
        for step in path {
            let Some(reached) = node else { break };
            spans.extend(reached.entry(&step.as_key()).map(|entry| entry.key_span.clone()));
            (parent, node) = (reached, reached.child(step));
        }
        if let Some(old) = node {
            spans.extend(old.items().iter().chain([old]).filter(|value| value.is_scalar()).map(Node::written));
        }
        if seen_parents.insert(parent.span.clone()) {
            for entry in parent.entries().iter().filter(|entry| matches!(entry.value.kind, Kind::Literal(_))) {
                spans.extend([entry.key_span.clone(), entry.value.written()]);
            }
        }
    }
}
