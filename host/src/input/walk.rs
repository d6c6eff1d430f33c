//! Searches directories. Plan files are usually git-ignored, so ignore files have no say.

use std::path::Path;

use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

use super::{Input, has_extension};
use crate::pattern::Patterns;
use crate::{Config, Message, files};

/// Directories that hold what tools downloaded or generated.
const NOT_THE_USERS: [&str; 6] = [".git", ".terraform", ".terragrunt-cache", "node_modules", ".venv", ".poolguard"];

fn is_searched(entry: &DirEntry) -> bool {
    let is_foreign =
        || NOT_THE_USERS.iter().any(|name| entry.file_name() == *name) || entry.path().join("CACHEDIR.TAG").exists();
    entry.depth() == 0 || !entry.file_type().is_dir() || !is_foreign()
}

fn may_be_input(path: &Path) -> bool {
    let name = path.to_string_lossy();
    let is_terraform = [".tf.json", ".tofu.json", ".tfvars.json"].iter().any(|suffix| name.ends_with(suffix));
    has_extension(path, &["json", "yaml", "yml"]) && !is_terraform
}

/// Replaces each directory with the files in it, and drops files that are named twice.
pub fn expand(inputs: Vec<Input>, config: &Config, errors: &mut Vec<Message>) -> Vec<Input> {
    let (mut named, mut found) = (Vec::new(), Vec::new());
    for input in inputs {
        if !input.is_file || !input.path.is_dir() {
            named.push(input);
            continue;
        }
        for entry in WalkDir::new(&input.path).sort_by_file_name().into_iter().filter_entry(is_searched) {
            match entry {
                // A link to a file counts, and a broken one is an error. A pipe would never end.
                Ok(entry) if may_be_input(entry.path()) && (entry.path().is_file() || !entry.path().exists()) => {
                    found.push(Input { path: entry.into_path(), ..input.clone() }.if_related());
                }
                Ok(_) => {}
                Err(error) => errors.push(Message::new(input.name(), error)),
            }
        }
    }
    named.append(&mut found);
    let mut seen = FxHashSet::default();
    named.retain(|input| !input.is_file || seen.insert(files::tidy(&input.path)));
    let directories = config.exclude.iter().map(|pattern| format!("{}/*", pattern.trim_end_matches('/')));
    let excluded = Patterns::new(&config.exclude.iter().cloned().chain(directories).collect::<Vec<_>>());
    for input in named.iter_mut().filter(|input| input.is_found && !config.exclude.is_empty()) {
        input.is_excluded = excluded.matches(&files::relative(&input.path, config.directory()));
    }
    named
}
