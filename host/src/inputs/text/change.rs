//! A file's new contents, and what becomes of each finding's edits.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::checkout::Checkout;
use super::patch::Showable;
use super::{Text, disk};
use crate::model::{Error, Report, files};

/// Why a finding's edits are not made.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum NotFixed {
    #[error("it was not read from a file")]
    NotAFile,
    #[error("it is rendered, so the edit belongs in its source")]
    Rendered,
    #[error("the file has bytes that are not UTF-8, which a rewrite would lose")]
    NotUtf8,
    #[error("a symbolic link leads out of the checkout; run `fix` where the file really is")]
    LinkLeadsOut,
    #[error("the file has several hard links, which a rewrite would split")]
    HardLinked,
    #[error("it is in a downloaded module")]
    Downloaded,
    #[error("its source is not at hand; give it with `--source`")]
    NoSource,
    #[error("an input could not be checked, and it may share this source")]
    UncheckedInput,
    #[error("the value to write is masked")]
    MaskedValue,
    #[error("the policy's value is not JSON")]
    InvalidValue,
    #[error("the policy's attribute path is not valid")]
    InvalidPath,
    #[error("the policy's address is not valid")]
    InvalidAddress,
    #[error("the policy's edit is one for Terraform source")]
    EditForSource,
    #[error("the policy's edit is one for a manifest")]
    EditForManifest,
    #[error("the policy's edit is not one for Terraform source with no plan")]
    EditNeedsPlan,
    #[error("other users of a YAML anchor do not want this edit")]
    SharedAnchor,
    #[error("other instances of its block do not want this edit")]
    SharedBlock,
    #[error("another `moved` block already names one of the two addresses")]
    AlreadyMoved,
    #[error("the old resource is still declared, so Terraform would refuse the move")]
    StillDeclared,
    #[error("several pools would move to this address")]
    AmbiguousMove,
    #[error("too many edits add to or remove from one map or list")]
    TooManyEdits,
    #[error("the edit would change more of the document than it should")]
    ChangesTooMuch,
    #[error("the file would not parse after the edit")]
    WouldNotParse,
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
    /// The findings that it is for, as positions in the report's `findings`.
    pub findings: Vec<usize>,
    /// The path that it was read by, with every link on the way.
    reached_by: PathBuf,
    /// `after`, in the file's encoding.
    pub(super) encoded: Vec<u8>,
    pub(super) showable: Showable,
}

impl FileChange {
    /// Replaces the file atomically, in its own encoding and mode, unless it changed since it was read.
    pub fn write(&self) -> Result<(), Error> {
        let is_as_read = match Text::read(&self.path) {
            Ok(now) => *now == *self.before,
            Err(_) => !self.path.exists() && self.before.is_empty(),
        };
        if !is_as_read {
            return Err(Error::io(&self.path)(std::io::Error::other("it changed while it was being fixed")));
        }
        disk::write_atomically(&self.path, &self.encoded).map_err(Error::io(&self.path))
    }

    fn obstacle(&self, checkout: &Checkout, report: &Report) -> Option<NotFixed> {
        // A module's path may show no link, though the way to the stack that calls it does.
        let mut inputs: Vec<_> = self.findings.iter().map(|at| Path::new(&report.findings[*at].input)).collect();
        inputs.dedup();
        let mut folders =
            inputs.into_iter().map(|input| if input.is_dir() { input } else { files::directory_of(input) });
        if checkout.is_left_by(&self.reached_by) || folders.any(|folder| checkout.is_left_by(folder)) {
            return Some(NotFixed::LinkLeadsOut);
        }
        if disk::has_other_names(&self.path) {
            return Some(NotFixed::HardLinked);
        }
        None
    }
}

/// What the offered edits of a run come to.
#[derive(Default)]
pub struct Resolution {
    pub changes: Vec<FileChange>,
    /// The position of each finding in the report, and why its edits are not made, if they are not.
    pub verdicts: Vec<(usize, Result<(), NotFixed>)>,
}

impl Resolution {
    pub fn rewrite(&mut self, text: &Arc<Text>, after: String, findings: Vec<usize>, showable: Showable) {
        if ***text == *after {
            return;
        }
        let (path, before) = (files::tidy(&text.path), text.to_string());
        let (reached_by, encoded) = (text.path.clone(), text.encode(&after));
        self.changes.push(FileChange { path, before, reached_by, encoded, after, findings, showable });
    }

    /// Turns into advice the changes to files that are not safe to replace.
    pub fn drop_unsafe_writes(&mut self, checkout: &Checkout, report: &Report) {
        let mut dropped = FxHashMap::default();
        for change in std::mem::take(&mut self.changes) {
            match change.obstacle(checkout, report) {
                Some(reason) => dropped.extend(change.findings.iter().map(|finding| (*finding, reason))),
                None => self.changes.push(change),
            }
        }
        for (finding, verdict) in &mut self.verdicts {
            if let Some(reason) = dropped.get(finding) {
                *verdict = Err(*reason);
            }
        }
    }
}

/// The same for every path to one file.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| files::tidy(path))
}
