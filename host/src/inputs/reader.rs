//! What the search needs of an input format.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::config::Config;
use crate::inputs::text::Text;
use crate::inputs::text::change::Resolution;
use crate::model::cluster::Cluster;
use crate::model::input::{Entry, Gap, Naming, Scope, Ticket, Verdict, Wanted};
use crate::model::{Cause, Report, files, wit};

/// Makes a format's reader for one run.
pub type NewReader = for<'a> fn(&Reading<'a>) -> Box<dyn Reader + 'a>;

/// One run, as its readers see it.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub config: &'a Config,
    pub wanted: &'a Wanted,
    /// Some rule is locked, so `exclude` leaves nothing out.
    pub has_locks: bool,
    /// The files are dumps of a cluster.
    pub are_dumps: bool,
}

pub trait Reader: Sync {
    /// Whether a search should open a file of this name.
    fn opens(&self, path: &Path) -> bool;

    /// Whether the file is a part of an input that [`conclude`](Self::conclude) gives, and none by itself.
    fn gathers(&self, _file: &File) -> bool {
        false
    }

    /// Is shown the files of the run before any is read.
    fn survey(&mut self, _files: &[&File]) {}

    /// May give a large file on disk its verdict without holding all its text. [`read`](Self::read) would be certain of
    /// the same one.
    fn read_in_passing(&self, _file: &File) -> Option<Verdict> {
        None
    }

    /// Threads read files side by side.
    fn read(&self, file: &File, text: &Arc<Text>) -> Opinion;

    /// The verdicts that depend on several files, once all have been read.
    fn conclude(&self) -> Vec<Entry> {
        Vec::new()
    }

    /// The nodes, pods and budgets in the `dumps` of these names, once they are read. A later one has the last word.
    fn cluster(&self, _dumps: &[&str]) -> Result<Option<Arc<dyn Cluster>>, Cause> {
        Ok(None)
    }

    /// Works out the edits that its inputs were offered. `standing` has the position in `report` of each
    /// offer's finding, unless that was waived.
    fn fix(&self, standing: &FxHashMap<Ticket, usize>, report: &Report, resolution: &mut Resolution);
}

/// Runs the programs that make source readable. The library decides what needs that, and runs no program itself.
pub trait Renderer: std::fmt::Debug + Send + Sync {
    /// What `kustomize build` prints.
    fn kustomization(&self, directory: &Path) -> Result<Vec<u8>, Cause>;

    /// What `helm template` prints.
    fn chart(&self, directory: &Path) -> Result<Vec<u8>, Cause>;

    /// Runs `terraform get`, and returns its `TF_DATA_DIR`, which must last until the check ends.
    fn modules(&self, root: &Path) -> Result<PathBuf, Cause>;
}

/// What one format makes of a file. Any format's `Certain` goes before any `Guess`.
pub enum Opinion {
    /// It parses as this format.
    Certain(Verdict),
    Guess(Verdict),
    None,
}

/// Something to read, and how it came into the run.
#[derive(Clone, Debug)]
pub struct File {
    pub path: PathBuf,
    pub origin: Origin,
    pub asked: Asked,
    pub scope: Scope,
    /// The directory that it was made from, if the user has said.
    pub source: Option<PathBuf>,
    /// Files of values for its variables.
    pub var_files: Vec<PathBuf>,
    /// It was found in a directory that the user named.
    pub is_in_directory: bool,
    pub renderer: Option<Arc<dyn Renderer>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Disk,
    /// The caller gave its bytes and a name.
    Memory,
    /// A renderer made it from files.
    Rendered,
    /// A pipe that the user has given no name.
    Pipe,
    /// The object of a request to a cluster.
    Admission,
    /// The input of a query, which is one document.
    Query,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Asked {
    /// The user named it, so it must be an input.
    ByName,
    /// A search found it, and it may be unrelated.
    BySearch,
    /// Nothing in its name says that it is an input, so it counts only if it parses as one.
    Unlikely,
}

impl File {
    pub fn name(&self) -> String {
        files::name(&self.path)
    }

    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        files::has_extension(&self.path, extensions)
    }

    pub fn entry(&self, verdict: Verdict) -> Entry {
        let naming = if self.origin == Origin::Pipe { Naming::ForThisRun } else { Naming::Lasting };
        Entry { name: self.name(), naming, scope: self.scope, verdict }
    }
}

/// The name of one of several inputs that are made from one path.
pub fn variant_name(path: &str, variant: &str) -> String {
    format!("{path} ({variant})")
}

/// The path in a name that may be a [`variant_name`].
pub fn without_variant(name: &str) -> &str {
    name.strip_suffix(')').and_then(|name| name.rsplit_once(" (")).map_or(name, |(path, _)| path)
}

pub fn broken(cause: impl Into<Cause>) -> Verdict {
    Verdict::NotChecked(Gap::Broken(cause.into()))
}

/// A resource as a file declares it: what it is to be, with nothing of what it was.
pub fn declared(id: u32, address: &str, kind: &str, api: String, after: String) -> wit::Resource {
    wit::Resource {
        id,
        address: address.into(),
        type_: kind.into(),
        api,
        origin: wit::Origin::File,
        action: wit::Action::Apply,
        before: "null".into(),
        after,
        after_unknown: "{}".into(),
        drift: None,
        replace_paths: Vec::new(),
        reason: None,
        deposed: false,
        previous_address: None,
        importing: false,
        remote_module: None,
    }
}
