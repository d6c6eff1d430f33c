//! Decides which edits of Terraform source are safe, and gathers them by file.

mod hcl;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::address;
use super::declaration::Declaration;
use super::plan::Plan;
use super::source::{Block, Expr};
use crate::inputs::text::attribute;
use crate::inputs::text::change::{NotFixed, Resolution, identity};
use crate::inputs::text::patch::Showable;
use crate::inputs::text::{self as text, Span, Text, lock, raw_json};
use crate::model::Report;
use crate::model::input::{Offer, Ticket};
use crate::model::wit::{Action, Edit};

/// The edits that the findings of a run offer. Several plans may share the source that they are for.
#[derive(Clone, Default)]
pub struct Offers(Arc<Mutex<Offered>>);

#[derive(Default)]
struct Offered {
    changes: Vec<(Ticket, Result<Vec<Change>, NotFixed>)>,
    /// A block once for each of its instances.
    instances: Vec<BlockId>,
}

impl Offers {
    pub fn add(&self, plan: &Plan, offers: &[Offer], resources: &[u32]) {
        let changes = |offer: &Offer| offer.edits.iter().map(|edit| Change::new(plan, offer.resource, edit)).collect();
        let mut offered = lock(&self.0);
        offered.changes.extend(offers.iter().map(|offer| (offer.ticket, changes(offer))));
        offered.instances.extend(resources.iter().filter_map(|id| block_of_lasting(plan, *id)));
    }

    /// For source alone, whose input is called `name`.
    pub fn add_without_plan<'a>(
        &self,
        name: &str,
        declaration: impl Fn(u32) -> Option<&'a Declaration>,
        offers: &[Offer],
        resources: &[u32],
    ) {
        let change = |id, edit: &Edit| match edit {
            Edit::IgnoreChanges(path) => Change::ignore(declaration(id), (name.into(), id), path)?.if_writable(),
            _ => Err(NotFixed::EditNeedsPlan),
        };
        let changes = |offer: &Offer| offer.edits.iter().map(|edit| change(offer.resource, edit)).collect();
        let blocks = resources.iter().filter_map(|id| declaration(*id)?.editable());
        let mut offered = lock(&self.0);
        offered.changes.extend(offers.iter().map(|offer| (offer.ticket, changes(offer))));
        offered.instances.extend(blocks.map(|block| block_id(block.ignoring_layer())));
    }

    pub fn resolve(&self, standing: &FxHashMap<Ticket, usize>, report: &Report, resolution: &mut Resolution) {
        let Offered { changes, instances } = std::mem::take(&mut *lock(&self.0));
        let changes = changes.into_iter().filter_map(|(ticket, changes)| Some((*standing.get(&ticket)?, changes)));
        let mut proposals: Vec<_> = changes.collect();
        proposals.sort_by_key(|(finding, _)| *finding);
        if report.errors.is_empty() {
            resolve(proposals, instances, resolution);
        } else {
            let reason = NotFixed::UncheckedInput;
            resolution.verdicts.extend(proposals.iter().map(|(finding, _)| (*finding, Err(reason))));
        }
    }
}

pub fn is_downloaded(file: &Path) -> bool {
    let path = file.canonicalize().unwrap_or(file.into());
    path.iter().any(|part| part == ".terraform" || part == ".terragrunt-cache")
}

type BlockId = (PathBuf, usize);

enum Change {
    /// An earlier run made it.
    Done,
    Ignore {
        block: Arc<Block>,
        id: BlockId,
        path: String,
        instance: (PathBuf, u32),
    },
    Moved {
        file: Arc<Text>,
        from: String,
        to: String,
    },
}

fn block_id(block: &Block) -> BlockId {
    (identity(&block.file.text.path), block.span.start)
}

/// The block that holds the `ignore_changes` of an instance that outlives this apply.
fn block_of_lasting(plan: &Plan, id: u32) -> Option<BlockId> {
    plan.entry(id)?.action().filter(|action| !matches!(action, Action::Delete | Action::Forget))?;
    Some(block_id(plan.declaration(id)?.editable()?.ignoring_layer()))
}

impl Change {
    fn new(plan: &Plan, id: u32, edit: &Edit) -> Result<Self, NotFixed> {
        let change = match edit {
            Edit::IgnoreChanges(path) => Self::ignore(plan.declaration(id), (plan.text().path.clone(), id), path)?,
            Edit::MovedFrom(from) => Self::moved(plan, id, from)?,
            Edit::SetField(_) | Edit::RemoveField(_) => return Err(NotFixed::EditForManifest),
        };
        change.if_writable()
    }

    fn if_writable(self) -> Result<Self, NotFixed> {
        match self.file() {
            Some(file) if file.is_lossy => Err(NotFixed::NotUtf8),
            Some(file) if is_downloaded(&file.path) => Err(NotFixed::Downloaded),
            _ => Ok(self),
        }
    }

    fn ignore(declaration: Option<&Declaration>, instance: (PathBuf, u32), path: &str) -> Result<Self, NotFixed> {
        let declaration = declaration.ok_or(NotFixed::NoSource)?;
        if declaration.remote_module.is_some() {
            return Err(NotFixed::Downloaded);
        }
        let (resource, steps) = (declaration.editable().ok_or(NotFixed::NoSource)?, attribute::parse(path));
        if resource.ignores(&steps) {
            return Ok(Self::Done);
        }
        let path = attribute::format(&steps).replace("${", "$${").replace("%{", "%%{");
        hcl::reference(&path).ok_or(NotFixed::InvalidPath)?;
        let block = Arc::clone(resource.ignoring_layer());
        Ok(Self::Ignore { id: block_id(&block), block, path, instance })
    }

    fn moved(plan: &Plan, id: u32, from: &str) -> Result<Self, NotFixed> {
        let (to, declaration) =
            (&plan.entry(id).ok_or(NotFixed::NoSource)?.address, plan.declaration(id).ok_or(NotFixed::NoSource)?);
        let outermost = declaration.calls.first().or(declaration.editable()).ok_or(NotFixed::NoSource)?.primary();
        let root = plan.source().root_module().ok_or(NotFixed::NoSource)?;
        let ends = [hcl::reference(from), hcl::reference(to)];
        if ends.contains(&None) {
            return Err(NotFixed::InvalidAddress);
        }
        for block in plan.source().blocks(&root, "moved").ok_or(NotFixed::NoSource)? {
            let written = ["from", "to"].map(|end| block.body().attribute(end).and_then(Expr::steps));
            match (written[0] == ends[0], written[1] == ends[1]) {
                (true, true) => return Ok(Self::Done),
                (false, false) => {}
                _ => return Err(NotFixed::AlreadyMoved),
            }
        }
        if !from.ends_with(']')
            && !to.ends_with(']')
            && address::without_keys(from) != address::without_keys(to)
            && plan.declares(from)
        {
            return Err(NotFixed::StillDeclared);
        }
        let file = if outermost.file.is_json {
            let path = root.directory.join("moved.tf");
            Arc::new(Text::read(&path).unwrap_or_else(|_| Text::new(&path, Vec::new())))
        } else {
            Arc::clone(&outermost.file.text)
        };
        Ok(Self::Moved { file, from: from.into(), to: to.to_string() })
    }

    fn file(&self) -> Option<&Arc<Text>> {
        match self {
            Self::Done => None,
            Self::Ignore { block, .. } => Some(&block.file.text),
            Self::Moved { file, .. } => Some(file),
        }
    }
}

/// All that is to change in one file.
struct FileEdits<'a> {
    text: &'a Arc<Text>,
    ignores: BTreeMap<usize, (&'a Block, BTreeSet<&'a str>)>,
    moves: BTreeSet<(&'a str, &'a str)>,
}

impl FileEdits<'_> {
    fn apply(&self) -> Option<String> {
        let mut edits = Vec::<(Span, String)>::new();
        for (block, paths) in self.ignores.values() {
            edits.extend(hcl::ignore(block, &paths.iter().copied().collect::<Vec<_>>())?);
        }
        let mut after = text::splice(self.text, edits);
        for (from, to) in &self.moves {
            hcl::append_moved(&mut after, from, to);
        }
        let is_json = self.ignores.values().any(|(block, _)| block.file.is_json);
        let parses =
            if is_json { raw_json::parse(&after).is_ok() } else { hcl_edit::parser::parse_body(&after).is_ok() };
        parses.then_some(after)
    }
}

fn resolve(proposals: Vec<(usize, Result<Vec<Change>, NotFixed>)>, blocks: Vec<BlockId>, resolution: &mut Resolution) {
    let mut instances = FxHashMap::<_, usize>::default();
    for block in &blocks {
        *instances.entry(block).or_default() += 1;
    }
    let (mut wanting, mut sources) = (FxHashMap::<_, BTreeSet<_>>::default(), FxHashMap::<_, BTreeSet<_>>::default());
    for change in proposals.iter().flat_map(|(_, changes)| changes.iter().flatten()) {
        match change {
            Change::Ignore { id, path, instance, .. } => {
                wanting.entry((id, path)).or_default().insert(instance);
            }
            Change::Moved { file, from, to } => {
                sources.entry((&file.path, to)).or_default().insert(from);
            }
            Change::Done => {}
        }
    }
    let is_safe = |change: &Change| match change {
        Change::Ignore { id, path, .. } if instances.get(id) != Some(&wanting[&(id, path)].len()) => {
            Err(NotFixed::SharedBlock)
        }
        Change::Moved { file, to, .. } if sources[&(&file.path, to)].len() > 1 => Err(NotFixed::AmbiguousMove),
        _ => Ok(()),
    };
    let mut files = BTreeMap::<PathBuf, (FileEdits, Vec<usize>)>::new();
    for (finding, changes) in &proposals {
        let verdict = match changes {
            Ok(changes) => changes.iter().try_for_each(is_safe),
            Err(reason) => Err(*reason),
        };
        for change in changes.iter().flatten().filter(|_| verdict.is_ok()) {
            let Some(text) = change.file() else { continue };
            let fresh = || (FileEdits { text, ignores: BTreeMap::new(), moves: BTreeSet::new() }, Vec::new());
            let (edits, verdicts) = files.entry(identity(&text.path)).or_insert_with(fresh);
            verdicts.push(resolution.verdicts.len());
            match change {
                Change::Ignore { block, id, path, .. } => {
                    let (_, paths) = edits.ignores.entry(id.1).or_insert((block, BTreeSet::new()));
                    paths.insert(path);
                }
                Change::Moved { from, to, .. } => {
                    edits.moves.insert((from, to));
                }
                Change::Done => {}
            }
        }
        resolution.verdicts.push((*finding, verdict));
    }
    for (edits, verdicts) in files.into_values() {
        let Some(after) = edits.apply() else {
            for at in verdicts {
                resolution.verdicts[at].1 = Err(NotFixed::WouldNotParse);
            }
            continue;
        };
        let findings = verdicts.iter().map(|at| resolution.verdicts[*at].0).collect();
        let spans = edits.ignores.values().flat_map(|(block, _)| hcl::showable(block)).collect();
        resolution.rewrite(edits.text, after, findings, Showable { spans, ..Showable::default() });
    }
}
