//! Where the earlier version of each path is.

use std::path::{Path, PathBuf};

use super::{Input, Role};
use crate::inputs::reader::{Asked, Origin};
use crate::model::files;

/// All that is at or below `current` has its earlier version at the same place below `earlier`.
#[derive(Clone)]
pub struct Base {
    earlier: Input,
    current: PathBuf,
}

impl Base {
    pub fn of(input: &Input) -> Option<Self> {
        let Role::BaseOf(current) = &input.role else { return None };
        Some(Self { earlier: Input { role: Role::Current, ..input.clone() }, current: current.clone() })
    }

    /// Where the earlier version of `path` is, if this base has a place for it.
    pub fn earlier_path(&self, path: &Path) -> Option<PathBuf> {
        let within = files::relative(path, &self.current);
        if Path::new(&within).starts_with("..") {
            return None;
        }
        Some(files::tidy(&self.earlier.file.path.join(within)))
    }

    /// What a path of the earlier version is called today.
    pub fn current_path(&self, earlier: &Path) -> PathBuf {
        let Ok(within) = files::tidy(earlier).strip_prefix(files::tidy(&self.earlier.file.path)).map(PathBuf::from) else {
            return earlier.into();
        };
        files::tidy(&self.current.join(within))
    }

    /// The earlier versions of those `inputs` that are on disk, or else the base as a whole.
    pub fn inputs(&self, inputs: &[Input]) -> Vec<Input> {
        let is_within = |input: &&Input| input.file.origin == Origin::Disk && self.earlier_path(&input.file.path).is_some();
        let within: Vec<_> = inputs.iter().filter(is_within).collect();
        if self.earlier.file.origin != Origin::Disk || !self.earlier.file.path.is_dir() || !self.current.is_dir() {
            return vec![self.earlier.clone()];
        }
        let mut earlier = Vec::new();
        for input in within {
            let mut input = input.clone();
            input.file.path = self.earlier_path(&input.file.path).unwrap_or_default();
            // What the base lacks is new.
            if input.file.path.exists() {
                if input.file.path != files::tidy(&self.earlier.file.path) || self.earlier.file.asked != Asked::ByName {
                    input.file.asked = Asked::BySearch;
                }
                earlier.push(input);
            }
        }
        earlier
    }
}
