//! Where the earlier version of each path is.

use std::path::{Path, PathBuf};

use super::{Input, Role};
use crate::config::Config;
use crate::inputs::reader::{Asked, Origin, variant_name, without_variant};
use crate::model::{Cause, files};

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
        let within = files::relative(earlier, &self.earlier.file.path);
        if Path::new(&within).starts_with("..") {
            return earlier.into();
        }
        let current = files::tidy(&self.current.join(within));
        // `../here/x` is `x`, as a run that starts here would call it.
        if current.starts_with("..") { files::relative(&current, Path::new(".")).into() } else { current }
    }

    /// The same for the name of an input. `earlier` and `current` are the two versions' configurations.
    pub fn current_name(&self, name: &str, earlier: &Config, current: &Config) -> String {
        let path = without_variant(name);
        let renamed = files::name(&self.current_path(Path::new(path)));
        let Some(variant) = name[path.len()..].strip_prefix(" (").and_then(|rest| rest.strip_suffix(')')) else {
            return renamed;
        };
        let file = self.current_path(&earlier.directory().join(variant));
        variant_name(&renamed, &files::relative(&file, current.directory()))
    }

    /// Adds to `cause` the file that it is about, unless that is only a copy which the user never named.
    pub fn name_in_message(&self, name: &str, cause: Cause) -> Cause {
        if self.earlier.file.asked == Asked::ByName { format!("{name}: {cause}").into() } else { cause }
    }

    /// `config`, with the paths that choose inputs leading into the earlier version.
    pub fn config(&self, config: &Config) -> Config {
        let mut earlier = config.clone();
        if let Some(file) = config.file.as_ref().and_then(|file| self.earlier_path(file)) {
            earlier.file = Some(file);
            return earlier;
        }
        let moved = |path: &Path| match self.earlier_path(&config.directory().join(path)) {
            Some(earlier) => files::relative(&earlier, config.directory()),
            None => files::display(path),
        };
        for stack in &mut earlier.stacks {
            stack.root = moved(&stack.root).into();
            stack.var_files.iter_mut().for_each(|pattern| *pattern = moved(Path::new(pattern)));
            stack.common_var_files.iter_mut().for_each(|file| *file = moved(file).into());
        }
        earlier
    }

    /// What to read of the earlier version, for a run on `inputs`.
    pub fn inputs(&self, inputs: &[Input]) -> Vec<Input> {
        let is_tree =
            self.earlier.file.origin == Origin::Disk && self.earlier.file.path.is_dir() && self.current.is_dir();
        let mut earlier = Vec::new();
        for input in inputs {
            let Some(path) = self.earlier_path(&input.file.path) else { continue };
            // What the base lacks is new.
            if is_tree && (input.file.origin == Origin::Pipe || !path.exists()) {
                continue;
            }
            let mut old = self.earlier.clone();
            if is_tree && path != files::tidy(&old.file.path) {
                (old.file.path, old.file.asked) = (path, Asked::BySearch);
            }
            // Values that the base lacks are taken to be unchanged, rather than to have been missing.
            let earlier_values =
                |file: &PathBuf| self.earlier_path(file).filter(|old| old.is_file()).unwrap_or(file.clone());
            old.file.var_files = input.file.var_files.iter().map(earlier_values).collect();
            earlier.push(old);
        }
        if !is_tree {
            earlier.truncate(1);
            earlier.resize(1, self.earlier.clone());
        }
        earlier
    }
}
