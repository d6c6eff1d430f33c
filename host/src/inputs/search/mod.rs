//! From the paths that users give to files, each with its verdict.

mod base;
mod verdict;
mod walk;

use std::path::{Path, PathBuf};

pub use base::Base;
pub use verdict::verdict;
pub use walk::Search;

use crate::inputs::reader::{Asked, File, Origin};
use crate::inputs::text::{self, disk};
use crate::model::Error;
use crate::model::input::Scope;

/// A plan, a file of manifests, Terraform source, or a directory to search for all three.
#[derive(Clone, Debug)]
pub struct Input {
    pub(crate) file: File,
    bytes: Option<Vec<u8>>,
    pub(crate) role: Role,
}

/// What an input is in the run for.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Current,
    /// The earlier version of the file or directory at this path.
    BaseOf(PathBuf),
    Live,
}

impl Input {
    /// A file or a directory. A plan's source is looked for beside it.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        let (origin, asked, scope) = (Origin::Disk, Asked::ByName, Scope::AllRules);
        Self {
            file: File {
                path: path.into(),
                origin,
                asked,
                scope,
                source: None,
                var_files: Vec::new(),
                is_in_directory: false,
            },
            bytes: None,
            role: Role::Current,
        }
    }

    /// The contents of a file. `name` is for reports, waivers and baselines: no file is read.
    pub fn bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: Some(bytes.into()), ..Self::path(name) }.with_origin(Origin::Memory)
    }

    /// Like [`bytes`](Self::bytes), from a stream. It stops at the size limit of an input.
    pub fn read(name: &str, stream: impl std::io::Read) -> Result<Self, Error> {
        Ok(Self::bytes(name, disk::read_limited(stream, 0, text::MAX_BYTES).map_err(Error::io(Path::new(name)))?))
    }

    /// Says that its name would be the same for other contents, as `<stdin>` is. A baseline then
    /// neither records nor accepts its findings.
    #[must_use]
    pub fn unnamed(self) -> Self {
        self.with_origin(Origin::Pipe)
    }

    /// Names the root module that a plan was made from.
    #[must_use]
    pub fn source(mut self, directory: impl Into<PathBuf>) -> Self {
        self.file.source = Some(directory.into());
        self
    }

    /// Adds a file of values for the variables of Terraform source that has no plan, as `-var-file`
    /// does. Later ones win.
    #[must_use]
    pub fn var_file(mut self, file: impl Into<PathBuf>) -> Self {
        self.file.var_files.push(file.into());
        self
    }

    /// Makes this the earlier version of `current`, a file, a directory or the name of bytes. It is not checked
    /// itself. If both are directories, they stand for each other's contents, and only what the run checks is read.
    #[must_use]
    pub fn base_of(self, current: impl Into<PathBuf>) -> Self {
        Self { role: Role::BaseOf(current.into()), ..self }
    }

    /// Makes this a dump of the live objects of one cluster. It is not checked itself.
    #[must_use]
    pub fn live(self) -> Self {
        Self { role: Role::Live, ..self }
    }

    /// Treats the file like one found in a directory: if it is unrelated, it is passed over.
    #[must_use]
    pub fn if_related(mut self) -> Self {
        self.file.asked = Asked::BySearch;
        self
    }

    pub(crate) fn must_be_an_input(&self) -> bool {
        self.file.asked == Asked::ByName && !(self.file.origin == Origin::Disk && self.file.path.is_dir())
    }

    pub(crate) fn with_origin(mut self, origin: Origin) -> Self {
        self.file.origin = origin;
        self
    }
}
