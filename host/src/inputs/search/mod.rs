//! From the paths that users give to files, each with its verdict.

mod base;
mod verdict;
mod walk;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use base::{Base, Difference};
pub use verdict::verdict;
pub use walk::Search;

use crate::inputs::reader::{Asked, File, Origin, Reader, Renderer};
use crate::inputs::text::{self, disk};
use crate::model::input::Scope;
use crate::model::{Error, files};

/// A plan, a file of manifests, Terraform source, or a directory to search for all three.
#[derive(Clone, Debug)]
pub struct Input {
    pub(crate) file: File,
    content: Content,
    pub(crate) role: Role,
}

#[derive(Clone, Debug)]
enum Content {
    OnDisk,
    Given(Vec<u8>),
}

/// What an input is in the run for.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Current,
    /// The earlier version of the file or directory at this path.
    BaseOf(PathBuf, Arc<Difference>),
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
                renderer: None,
            },
            content: Content::OnDisk,
            role: Role::Current,
        }
    }

    /// The contents of a file. `name` is for reports, waivers and baselines: no file is read.
    pub fn bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { content: Content::Given(bytes.into()), ..Self::path(name) }.with_origin(Origin::Memory)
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
        self.partial_base_of(current, Difference::default())
    }

    /// Like [`base_of`](Self::base_of) for two directories, with what version control knows of them.
    #[must_use]
    pub fn partial_base_of(self, current: impl Into<PathBuf>, difference: Difference) -> Self {
        Self { role: Role::BaseOf(current.into(), Arc::new(difference)), ..self }
    }

    /// Checks the kustomizations and charts at this path as `renderer` renders them, and has it install
    /// the modules that Terraform source lacks. An earlier version needs a renderer of its own.
    #[must_use]
    pub fn rendered_by(self, renderer: Arc<dyn Renderer>) -> Self {
        self.with_renderer(Some(renderer))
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
        self.file.asked == Asked::ByName && !self.is_directory()
    }

    fn is_directory(&self) -> bool {
        self.file.origin == Origin::Disk && self.file.path.is_dir()
    }

    /// For a part of an input, such as a file of a module: the parts beside it, which can stand in for it.
    pub(crate) fn other_parts(&self, readers: &[Box<dyn Reader + '_>]) -> Vec<Self> {
        let Some(reader) = readers.iter().find(|reader| reader.gathers(&self.file)) else { return Vec::new() };
        let listed = std::fs::read_dir(files::directory_of(&self.file.path)).into_iter().flatten().flatten();
        let beside =
            listed.map(|entry| Self { file: File { path: entry.path(), ..self.file.clone() }, ..self.clone() });
        beside.filter(|part| reader.gathers(&part.file) && reader.opens(&part.file.path)).collect()
    }

    fn with_renderer(mut self, renderer: Option<Arc<dyn Renderer>>) -> Self {
        self.file.renderer = renderer;
        self
    }

    pub(crate) fn with_origin(mut self, origin: Origin) -> Self {
        self.file.origin = origin;
        self
    }
}
