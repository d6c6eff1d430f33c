//! Turns the edits that findings offer into new file contents, where that is safe.

mod hcl;
mod manifest;
mod patch;
mod splice;
mod terraform;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::input::Loaded;
use crate::mask::Secrets;
use crate::plan::Plan;
use crate::sandbox::wit::Edit;
use crate::text::Text;
use crate::{Error, Finding, Report, files};

/// What [`Engine::fix`](crate::Engine::fix) would change, and what it leaves to the user.
#[derive(Debug)]
#[non_exhaustive]
pub struct Fixes {
    /// The check that the fixes are for.
    pub report: Report,
    /// The files to rewrite.
    pub changes: Vec<FileChange>,
    /// The findings whose edit is among the changes, or was made earlier.
    pub fixed: Vec<Finding>,
    /// The findings whose edit is not safe to make.
    pub advice: Vec<Advice>,
}

/// A finding that is left to the user.
#[derive(Debug)]
#[non_exhaustive]
pub struct Advice {
    /// The finding.
    pub finding: Finding,
    /// Why its edit is not made.
    pub reason: String,
}

/// One file, before and after.
#[derive(Debug)]
#[non_exhaustive]
pub struct FileChange {
    /// The file.
    pub path: PathBuf,
    /// Its text now. Empty if it is new.
    pub before: String,
    /// Its fixed text.
    pub after: String,
    encoded: Vec<u8>,
    secrets: Arc<Secrets>,
}

impl FileChange {
    /// Replaces the file atomically, in its own encoding and mode, unless it changed since it was read.
    pub fn write(&self) -> Result<(), Error> {
        let is_as_read =
            Text::read(&self.path).map_or(!self.path.exists() && self.before.is_empty(), |now| *now == *self.before);
        if !is_as_read {
            return Err(Error::io(&self.path)(std::io::Error::other("it changed while it was being fixed")));
        }
        files::write_atomically(&self.path, &self.encoded).map_err(Error::io(&self.path))
    }
}

/// The edits of one finding, bound to the files that they are for.
pub enum Proposal {
    Source(Result<Vec<terraform::Change>, &'static str>),
    Manifest(manifest::Change),
}

impl Proposal {
    pub fn new(input: &Loaded, is_file: bool, id: u32, edits: &[Edit]) -> Self {
        match input {
            Loaded::Plan(plan) => {
                Self::Source(edits.iter().map(|edit| terraform::Change::new(plan, id, edit)).collect())
            }
            Loaded::Documents(_) if !is_file => Self::Source(Err("it was not read from a file")),
            Loaded::Documents(documents) => Self::Manifest(manifest::Change::new(documents, id, edits)),
        }
    }
}

/// The proposals of a run, each with the position of its finding in the report.
#[derive(Default)]
pub struct Proposals {
    sources: Vec<(usize, Result<Vec<terraform::Change>, &'static str>)>,
    manifests: Vec<(usize, manifest::Change)>,
    /// A block once for each of its instances.
    instances: Vec<terraform::BlockId>,
}

/// What the proposals come to.
#[derive(Default)]
struct Resolution {
    changes: Vec<FileChange>,
    verdicts: Vec<(usize, Result<(), &'static str>)>,
}

const NOT_UTF8: &str = "the file has bytes that are not UTF-8, which a rewrite would lose";

impl Resolution {
    fn rewrite(&mut self, text: &Arc<Text>, after: String, secrets: Arc<Secrets>) {
        if ***text != *after {
            let (path, before) = (files::tidy(&text.path), text.to_string());
            self.changes.push(FileChange { path, before, encoded: text.encode(&after), after, secrets });
        }
    }
}

/// The same for every path to one file.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| files::tidy(path))
}

impl Proposals {
    pub fn add(&mut self, proposal: Option<Proposal>, finding: usize) {
        match proposal {
            Some(Proposal::Source(changes)) => self.sources.push((finding, changes)),
            Some(Proposal::Manifest(change)) => self.manifests.push((finding, change)),
            None => {}
        }
    }

    pub fn count_instances(&mut self, plan: &Plan, ids: &[u32]) {
        self.instances.extend(ids.iter().filter_map(|id| terraform::block_of_lasting(plan, *id)));
    }

    pub fn append(&mut self, other: &mut Self) {
        self.sources.append(&mut other.sources);
        self.manifests.append(&mut other.manifests);
        self.instances.append(&mut other.instances);
    }

    pub fn resolve(self, report: Report) -> Fixes {
        let mut resolution = Resolution::default();
        if report.errors.is_empty() {
            terraform::resolve(self.sources, self.instances, &mut resolution);
        } else {
            let reason = "an input could not be checked, and it may share this source";
            resolution.verdicts.extend(self.sources.iter().map(|(finding, _)| (*finding, Err(reason))));
        }
        manifest::resolve(self.manifests, &mut resolution);
        resolution.verdicts.sort_unstable();
        resolution.changes.sort_by(|a, b| a.path.cmp(&b.path));
        let (mut fixed, mut advice) = (Vec::new(), Vec::new());
        for (at, verdict) in resolution.verdicts {
            let finding = report.findings[at].clone();
            match verdict {
                Ok(()) => fixed.push(finding),
                Err(reason) => advice.push(Advice { finding, reason: reason.into() }),
            }
        }
        Fixes { report, changes: resolution.changes, fixed, advice }
    }
}
