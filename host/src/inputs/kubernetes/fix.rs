//! Edits manifests as text, and keeps an edit only if the result means exactly what was asked.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::documents::Site;
use super::manifests::Manifests;
use crate::inputs::reader::Origin;
use crate::inputs::text::change::{NOT_UTF8, Resolution, identity};
use crate::inputs::text::editor::{Editor, nest};
use crate::inputs::text::secrets::{Secrets, holds_placeholder};
use crate::inputs::text::tree::{self, Node, Syntax};
use crate::inputs::text::{self as text, Text, lock};
use crate::model::attribute::{self, Step};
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
    writes: Result<Vec<Write>, &'static str>,
}

/// A path from the document's root, and its new value or none.
type Write = (Vec<Step<'static>>, Option<Value>);

impl Change {
    fn new(documents: &Manifests, id: u32, edits: &[Edit]) -> Self {
        let site = documents.objects[id as usize].site.clone();
        let from_root = |path: &str| {
            site.path.iter().cloned().chain(attribute::parse(path).into_iter().map(Step::into_owned)).collect()
        };
        let write = |edit: &Edit| match edit {
            _ if documents.origin == Origin::Rendered => Err("it is rendered, so the edit belongs in its source"),
            _ if documents.origin != Origin::Disk => Err("it was not read from a file"),
            _ if documents.text.is_lossy => Err(NOT_UTF8),
            Edit::RemoveField(path) => Ok((from_root(path), None)),
            Edit::SetField(field) if holds_placeholder(&field.json) => Err("the value to write is masked"),
            Edit::SetField(field) => Ok((
                from_root(&field.path),
                Some(serde_json::from_str(&field.json).map_err(|_| "the policy's value is not JSON")?),
            )),
            _ => Err("the policy's edit is one for Terraform source"),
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

fn resolve(proposals: Vec<(usize, Change)>, resolution: &mut Resolution) {
    let mut files = BTreeMap::<PathBuf, BTreeMap<usize, Vec<&(usize, Change)>>>::new();
    for group in proposals.chunk_by(|a, b| Arc::ptr_eq(&a.1.text, &b.1.text)) {
        let documents = files.entry(identity(&group[0].1.text.path)).or_default();
        group.iter().for_each(|proposal| documents.entry(proposal.1.site.document.start).or_default().push(proposal));
    }
    for documents in files.into_values() {
        let edits = documents.values().filter_map(|proposals| {
            let span = proposals[0].1.site.document.clone();
            Some((span, fix_document(proposals, &mut resolution.verdicts)?))
        });
        let edits = edits.collect();
        if let Some((_, Change { text, secrets, .. })) = documents.values().flatten().next() {
            resolution.rewrite(text, text::splice(text, edits), Arc::clone(secrets));
        }
    }
}

/// Tries all the edits, since all users of an anchor may want the same; then those that pass none.
fn fix_document(
    proposals: &[&(usize, Change)],
    verdicts: &mut Vec<(usize, Result<(), &'static str>)>,
) -> Option<String> {
    let Change { text, syntax, site, .. } = &proposals[0].1;
    let attempt = |changes: &mut dyn Iterator<Item = &Change>| apply(&text[site.document.clone()], *syntax, changes);
    let changes = || proposals.iter().map(|(_, change)| change);
    let whole = attempt(&mut changes());
    let root = whole.is_none().then(|| tree::parse_one(text, *syntax, site.document.clone()).ok()).flatten();
    let is_left_out = |change: &Change| root.as_ref().is_some_and(|root| change.passes_an_anchor(root));
    let fixed = whole.or_else(|| attempt(&mut changes().filter(|change| !is_left_out(change))));
    verdicts.extend(proposals.iter().map(|(finding, change)| {
        let verdict = match &change.writes {
            Err(reason) => Err(*reason),
            _ if is_left_out(change) => Err("other users of a YAML anchor do not want this edit"),
            _ if fixed.is_none() => Err("the edit would change more of the document than it should"),
            _ => Ok(()),
        };
        (*finding, verdict)
    }));
    fixed
}

/// Each round makes one edit in every object and parses again, so that edits cannot overlap.
fn apply(document: &str, syntax: Syntax, changes: &mut dyn Iterator<Item = &Change>) -> Option<String> {
    let mut by_object = BTreeMap::<_, Vec<&Write>>::new();
    for change in changes {
        let writes = by_object.entry(attribute::format(&change.site.path)).or_default();
        let new: Vec<_> = change.writes().iter().filter(|write| !writes.contains(write)).collect();
        writes.extend(new);
    }
    let mut text = Text::new(Path::new(""), document.into());
    let (mut expected, comments) = meaning(&text, syntax)?;
    for round in 0..by_object.values().map(Vec::len).max()? {
        let (root, editor) = (
            tree::parse_one(&text, syntax, 0..text.len()).ok()?,
            Editor { text: &text, is_json: syntax == Syntax::Json },
        );
        let mut splices = Vec::new();
        for (path, value) in by_object.values().filter_map(|writes| writes.get(round)) {
            write(&mut expected, path, value.as_ref())?;
            if root.at(path).map(Node::to_value) != *value {
                splices.push(
                    value
                        .as_ref()
                        .map_or_else(|| editor.remove(&root, path), |value| editor.set(&root, path, value))?,
                );
            }
        }
        splices.sort_by_key(|(span, _)| span.start);
        splices.dedup();
        text = Text::new(Path::new(""), text::splice(&text, splices).into());
    }
    (meaning(&text, syntax)? == (expected, comments)).then(|| text.to_string())
}

/// A document's value and its comments.
fn meaning(text: &Text, syntax: Syntax) -> Option<(Value, Vec<String>)> {
    let mut values = Vec::new();
    let comments = tree::parse(text, syntax, 0..text.len(), |document| values.push(document.root.to_value())).ok()?;
    let [value] = values.try_into().ok()?;
    Some((value, comments.into_iter().map(|span| text[span].into()).collect()))
}

fn write(target: &mut Value, path: &[Step], value: Option<&Value>) -> Option<()> {
    let (step, rest) = path.split_first()?;
    match (target, step, value) {
        (Value::Object(entries), _, None) if rest.is_empty() => _ = entries.remove(step.as_key().as_ref()),
        (Value::Array(items), Step::Index(index), None) if rest.is_empty() && *index < items.len() => {
            drop(items.remove(*index))
        }
        (Value::Array(items), Step::Index(index), _) if *index < items.len() => {
            write_within(&mut items[*index], rest, value)?
        }
        (Value::Object(entries), Step::Key(key), _) => {
            write_within(entries.entry(key.as_ref()).or_insert(Value::Null), rest, value)?
        }
        _ => return None,
    }
    Some(())
}

fn write_within(target: &mut Value, path: &[Step], value: Option<&Value>) -> Option<()> {
    if !path.is_empty() && !target.is_null() && target.as_array().is_none_or(|items| !items.is_empty()) {
        return write(target, path, value);
    }
    *target = nest(path, value?)?;
    Some(())
}
