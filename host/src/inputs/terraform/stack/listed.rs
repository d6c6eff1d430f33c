//! The stacks that `poolguard.toml` lists.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::roots::{file_name, real};
use crate::config::StackPattern;
use crate::inputs::reader::Reading;
use crate::model::files;
use crate::model::pattern::Patterns;

/// An entry of `stacks` in the configuration, with the files that it matches.
pub struct Listed {
    pub root: PathBuf,
    pub real_root: PathBuf,
    pub common: Vec<PathBuf>,
    pub has_patterns: bool,
    pub matches: BTreeSet<PathBuf>,
}

impl Listed {
    pub fn new(stack: &StackPattern, run: &Reading) -> Self {
        let base = run.config.directory();
        let common: Vec<_> = stack.common_var_files.iter().map(|file| base.join(file)).collect();
        let mut matches = BTreeSet::new();
        for pattern in stack.var_files.iter().map(|pattern| pattern.trim_start_matches("./")) {
            let fixed =
                pattern.split_once('*').map_or(pattern, |(fixed, _)| fixed.rsplit_once('/').unwrap_or_default().0);
            let (start, matcher) = (base.join(fixed), Patterns::new([files::display(&base.join(pattern))]));
            let walk = WalkDir::new(start)
                .into_iter()
                .filter_entry(|entry| entry.depth() == 0 || !file_name(entry.path()).starts_with('.'));
            let paths = walk.flatten().map(walkdir::DirEntry::into_path);
            matches.extend(paths.filter(|path| matcher.matches(&files::display(path)) && path.is_file()));
        }
        matches.retain(|path| !common.iter().any(|common| files::tidy(common) == files::tidy(path)));
        let root = base.join(&stack.root);
        Self { real_root: real(&root), root, common, has_patterns: !stack.var_files.is_empty(), matches }
    }

    pub fn reads(&self, var_file: &Path) -> bool {
        let var_file = real(var_file);
        self.common.iter().chain(&self.matches).any(|own| real(own) == var_file)
    }
}
