//! Which symbolic links an edit may follow.

use std::path::{self, Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::model::files;

/// The directories that the user named, or named a file in.
#[derive(Default)]
pub struct Checkout {
    /// With no link in their paths.
    directories: FxHashSet<PathBuf>,
    /// The links on the way to them, which the user chose to follow.
    chosen_links: FxHashSet<PathBuf>,
}

impl Checkout {
    pub fn add(&mut self, named: &Path) {
        let directory = if named.is_dir() { named } else { files::directory_of(named) };
        self.directories.extend(directory.canonicalize());
        self.chosen_links.extend(links_in(directory));
    }

    /// Whether a link in `path` leads out of its Git work tree or, if it is in none, out of the named directories.
    pub fn is_left_by(&self, path: &Path) -> bool {
        links_in(path).iter().any(|link| !self.chosen_links.contains(link) && !self.holds_target_of(link))
    }

    fn holds_target_of(&self, link: &Path) -> bool {
        let Ok(target) = link.canonicalize() else { return false };
        match work_tree(files::directory_of(link)) {
            Some(own) => work_tree(&target) == Some(own),
            None => target.ancestors().any(|directory| self.directories.contains(directory)),
        }
    }
}

fn work_tree(path: &Path) -> Option<&Path> {
    path.ancestors().find(|directory| directory.join(".git").exists())
}

/// The links that `path` passes, each named from the real directory that holds it.
fn links_in(path: &Path) -> Vec<PathBuf> {
    let path = path::absolute(path).unwrap_or_else(|_| path.into());
    let real_name = |link: &Path| Some(link.parent()?.canonicalize().ok()?.join(link.file_name()?));
    path.ancestors().filter(|step| step.is_symlink()).filter_map(real_name).collect()
}
