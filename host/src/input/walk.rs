//! Searches directories. Plan files are usually git-ignored, so ignore files have no say.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

use super::{Input, has_extension, kustomize};
use crate::bundle::MANIFEST;
use crate::pattern::Patterns;
use crate::{Config, Message, Report, files};

/// Directories that hold what tools downloaded or generated.
const NOT_THE_USERS: [&str; 6] = [".git", ".terraform", ".terragrunt-cache", "node_modules", ".venv", ".poolguard"];

pub fn is_downloaded(file: &Path) -> bool {
    let path = file.canonicalize().unwrap_or(file.into());
    path.iter().any(|part| part == ".terraform" || part == ".terragrunt-cache")
}

fn is_searched(entry: &DirEntry) -> bool {
    let holds_test_cases = || entry.file_name() == "cases" && entry.path().with_file_name(MANIFEST).is_file();
    entry.depth() == 0 || !NOT_THE_USERS.iter().any(|name| entry.file_name() == *name) && !holds_test_cases()
}

fn may_be_input(path: &Path) -> bool {
    let name = path.to_string_lossy();
    let is_terraform = [".tf.json", ".tofu.json", ".tfvars.json"].iter().any(|suffix| name.ends_with(suffix));
    has_extension(path, &["json", "yaml", "yml", "tfplan"]) && !is_terraform || path.ends_with("tfplan")
}

/// Replaces each directory with the files in it, and drops files that are named twice.
pub fn expand(inputs: Vec<Input>, config: &Config, report: &mut Report) -> Vec<Input> {
    let mut search = Search { excluded: exclusions(config), config, found: Vec::new(), patches: FxHashSet::default() };
    let (directories, mut all): (Vec<_>, Vec<_>) =
        inputs.into_iter().partition(|input| input.is_file && input.path.is_dir());
    let beside = all.iter().filter(|input| input.is_found).flat_map(|input| input.path.ancestors().skip(1).take(2));
    beside
        .collect::<FxHashSet<_>>()
        .into_iter()
        .for_each(|directory| search.patches.extend(kustomize::patches(directory)));
    directories.iter().for_each(|directory| search.walk(directory, report));
    all.append(&mut search.found);
    let mut seen = FxHashSet::default();
    all.retain(|input| !input.is_file || seen.insert(files::tidy(&input.path)));
    for input in all.iter_mut().filter(|input| input.is_found) {
        input.is_excluded = search.excludes(&input.path);
        if !input.is_excluded && !search.patches.is_empty() && search.patches.contains(&files::tidy(&input.path)) {
            let advice = "this is a Kustomize patch; run `kustomize build DIR | poolguard check -`";
            report.skipped.push(Message::new(input.name(), advice));
            input.is_excluded = true;
        }
    }
    all
}

fn exclusions(config: &Config) -> Patterns {
    let patterns = config.exclude.iter().map(|pattern| pattern.trim_start_matches("./").trim_end_matches('/'));
    Patterns::new(&patterns.flat_map(|pattern| [pattern.into(), format!("{pattern}/*")]).collect::<Vec<_>>())
}

struct Search<'a> {
    config: &'a Config,
    excluded: Patterns,
    found: Vec<Input>,
    patches: FxHashSet<PathBuf>,
}

impl Search<'_> {
    fn excludes(&self, path: &Path) -> bool {
        !self.config.exclude.is_empty() && self.excluded.matches(&files::relative(path, self.config.directory()))
    }

    fn walk(&mut self, directory: &Input, report: &mut Report) {
        for entry in WalkDir::new(&directory.path).sort_by_file_name().into_iter().filter_entry(is_searched) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    report.errors.push(Message::new(directory.name(), error));
                    continue;
                }
            };
            let path = entry.path();
            if kustomize::NAMES.iter().any(|name| entry.file_name() == *name) {
                self.patches.extend(kustomize::patches(files::directory_of(path)));
            }
            if entry.depth() > 0 && entry.path_is_symlink() && path.is_dir() && !self.excludes(path) {
                report
                    .skipped
                    .push(Message::new(files::display(path), "a link to a directory is searched only if it is named"));
            // A link to a file counts, and a broken one is an error. A pipe would never end.
            } else if may_be_input(path) && (path.is_file() || !path.exists()) {
                self.found.push(Input { path: entry.into_path(), ..directory.clone() }.if_related());
            }
        }
    }
}
