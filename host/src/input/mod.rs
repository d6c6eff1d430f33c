//! What is to be checked, and how its bytes become a plan or documents.

mod documents;
mod kustomize;
mod mistakes;
mod read;
mod walk;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use documents::{Documents, Home};
pub use read::{Needs, Unread};
pub use walk::{expand, is_downloaded};

use crate::plan::Plan;
use crate::sandbox::wit;
use crate::{Error, files, text};

/// A plan, a file of manifests, or a directory to search for both.
#[derive(Clone, Debug)]
pub struct Input {
    pub(crate) path: PathBuf,
    bytes: Option<Vec<u8>>,
    pub(crate) is_file: bool,
    source: Option<PathBuf>,
    /// Nobody asked for this very file, so it may be unrelated.
    pub(crate) is_found: bool,
    /// Only locked rules apply to it.
    pub(crate) is_excluded: bool,
    pub(crate) is_admission: bool,
}

impl Input {
    /// A file or a directory. A plan's source is looked for beside it.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            bytes: None,
            is_file: true,
            source: None,
            is_found: false,
            is_excluded: false,
            is_admission: false,
        }
    }

    /// The contents of a file. `name` is only for reports: no file is read.
    pub fn bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: Some(bytes.into()), is_file: false, ..Self::path(name) }
    }

    /// Like [`bytes`](Self::bytes), from a stream. It stops at the size limit of an input.
    pub fn read(name: &str, stream: impl std::io::Read) -> Result<Self, Error> {
        Ok(Self::bytes(name, files::read_limited(stream, 0, text::MAX_BYTES).map_err(Error::io(Path::new(name)))?))
    }

    /// Names the root module that a plan was made from.
    #[must_use]
    pub fn source(self, directory: impl Into<PathBuf>) -> Self {
        Self { source: Some(directory.into()), ..self }
    }

    /// Treats the file like one found in a directory: if it is unrelated, it is skipped.
    #[must_use]
    pub fn if_related(self) -> Self {
        Self { is_found: true, ..self }
    }

    pub(crate) fn name(&self) -> String {
        Some(files::display(&self.path)).filter(|name| !name.is_empty()).unwrap_or(".".into())
    }

    fn has_extension(&self, extensions: &[&str]) -> bool {
        has_extension(&self.path, extensions)
    }
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}

/// An input that has been read. A resource's id is its position in it.
pub enum Loaded {
    Plan(Arc<Plan>),
    Documents(Box<Documents>),
}

impl Loaded {
    pub fn plan(&self) -> Option<&Arc<Plan>> {
        if let Self::Plan(plan) = self { Some(plan) } else { None }
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Plan(plan) => plan.size(),
            Self::Documents(documents) => documents.text.len(),
        }
    }

    pub fn types(&self) -> Box<dyn Iterator<Item = (u32, &str)> + '_> {
        match self {
            Self::Plan(plan) => Box::new(plan.types()),
            Self::Documents(documents) => {
                Box::new((0..).zip(documents.objects.iter().map(|object| object.kind.as_str())))
            }
        }
    }

    pub fn address(&self, id: u32) -> Option<&str> {
        match self {
            Self::Plan(plan) => Some(&plan.entry(id)?.address),
            Self::Documents(documents) => Some(&documents.objects.get(id as usize)?.address),
        }
    }

    pub fn resource(&self, id: u32) -> Result<wit::Resource, String> {
        match self {
            Self::Plan(plan) => plan.resource(id),
            Self::Documents(documents) => documents.resource(id).ok_or_else(|| "no such resource".into()),
        }
    }

    pub fn documents(&self) -> Result<Vec<wit::Document>, String> {
        match self {
            Self::Plan(plan) => Ok(vec![plan.document()?]),
            Self::Documents(documents) => Ok(documents.whole()),
        }
    }
}
