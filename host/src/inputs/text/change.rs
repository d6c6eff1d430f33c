//! A file's new contents, and what becomes of each finding's edits.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::secrets::Secrets;
use super::{Text, disk};
use crate::model::{Error, files};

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
    pub(super) secrets: Arc<Secrets>,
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
}

/// What the offered edits of a run come to.
#[derive(Default)]
pub struct Resolution {
    pub changes: Vec<FileChange>,
    /// The position of each finding in the report, and why its edits are not made, if they are not.
    pub verdicts: Vec<(usize, Result<(), &'static str>)>,
}

pub const NOT_UTF8: &str = "the file has bytes that are not UTF-8, which a rewrite would lose";

impl Resolution {
    pub fn rewrite(&mut self, text: &Arc<Text>, after: String, secrets: Arc<Secrets>) {
        if ***text != *after {
            let (path, before) = (files::tidy(&text.path), text.to_string());
            self.changes.push(FileChange { path, before, encoded: text.encode(&after), after, secrets });
        }
    }
}

/// The same for every path to one file.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| files::tidy(path))
}
