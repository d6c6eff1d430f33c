//! Searches directories. Plan files are usually git-ignored, so ignore files have no say.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

use super::{Content, Input, Role};
use crate::config::{BUNDLE_MANIFEST, Config};
use crate::inputs::reader::{Asked, File, Origin, Reader, broken};
use crate::model::files;
use crate::model::input::{Entry, Scope, Verdict};
use crate::model::pattern::Patterns;

/// Directories that are never searched, since the tools that own them apply nothing from them as it lies there.
const OF_TOOLS: [&str; 3] = [".git", ".terraform", ".terragrunt-cache"];
/// Directories that hold other people's files. They count as excluded.
const OF_OTHERS: [&str; 3] = ["node_modules", ".venv", ".poolguard"];

#[derive(Debug, thiserror::Error)]
enum NotSearched {
    #[error("a link to a directory is searched only if it is named")]
    Link,
    #[error("found no plan (`terraform show -json`), no Terraform source and no Kubernetes manifest to check")]
    NoInput,
}

/// The files of one run.
pub struct Search<'a> {
    config: &'a Config,
    excluded: Patterns,
    /// With a locked rule, nothing may hide a file: no exclusion, and no name of a file or a folder.
    has_locks: bool,
    directories: Vec<File>,
    /// The real paths of earlier versions and dumps, which may lie in a searched directory.
    compared: Vec<PathBuf>,
    /// Some path was named that must be an input. A run of only `if_related` files may find none.
    needs_input: bool,
    /// What got its verdict without being read.
    pub settled: Vec<Entry>,
}

impl<'a> Search<'a> {
    pub fn new(config: &'a Config, has_locks: bool) -> Self {
        let excluded = config.exclusions();
        let (directories, compared, settled) = (Vec::new(), Vec::new(), Vec::new());
        Self { config, excluded, has_locks, directories, compared, needs_input: false, settled }
    }

    /// Keeps searches from finding `compared`, which the run is compared with.
    pub fn pass_over(&mut self, compared: &[Input]) {
        let on_disk = compared.iter().filter(|input| input.file.origin == Origin::Disk);
        self.compared = on_disk.filter_map(|input| input.file.path.canonicalize().ok()).collect();
    }

    /// Replaces each directory with the files in it, and drops files that are there twice.
    pub fn expand(&mut self, inputs: Vec<Input>, readers: &[Box<dyn Reader + '_>]) -> Vec<Input> {
        self.needs_input = inputs.is_empty() || inputs.iter().any(|input| input.file.asked == Asked::ByName);
        let (mut all, mut found) = (Vec::new(), Vec::new());
        for mut input in inputs {
            if input.file.origin == Origin::Disk {
                match input.file.path.metadata() {
                    Ok(metadata) if metadata.is_dir() => {
                        self.walk(&input.file, readers, &mut found);
                        self.directories.push(input.file);
                        continue;
                    }
                    Ok(metadata) if !metadata.is_file() || is_descriptor(&input.file.path) => {
                        input.file.origin = Origin::Pipe;
                    }
                    _ => {}
                }
            }
            if input.file.asked == Asked::BySearch && self.excludes(&input.file.path) {
                input.file.scope = Scope::LockedRules;
            }
            all.push(input);
        }
        all.append(&mut found);
        let mut seen = FxHashSet::default();
        all.retain(|input| input.file.origin != Origin::Disk || seen.insert(files::tidy(&input.file.path)));
        all
    }

    pub fn excludes(&self, path: &Path) -> bool {
        !self.config.exclude.is_empty() && self.excluded.matches(&files::relative(path, self.config.directory()))
    }

    fn walk(&mut self, directory: &File, readers: &[Box<dyn Reader + '_>], found: &mut Vec<Input>) {
        let has_locks = self.has_locks;
        let within =
            |real: &PathBuf| Some(directory.path.join(real.strip_prefix(directory.path.canonicalize().ok()?).ok()?));
        let compared: Vec<_> = self.compared.iter().filter_map(within).collect();
        let is_entered = |entry: &DirEntry| {
            let is_left_out = is_named(entry, &OF_TOOLS) || compared.iter().any(|path| path == entry.path());
            entry.depth() == 0 || !is_left_out && (has_locks || !is_of_others(entry))
        };
        // The depth of the outermost folder of other people's files that the walk is in.
        let mut others_depth = None;
        for entry in WalkDir::new(&directory.path).sort_by_file_name().into_iter().filter_entry(is_entered) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.settled.push(directory.entry(broken(error)));
                    continue;
                }
            };
            if others_depth.is_none_or(|depth| entry.depth() <= depth) {
                others_depth = (entry.depth() > 0 && is_of_others(&entry)).then_some(entry.depth());
            }
            if entry.depth() == 0 || entry.file_type().is_dir() {
                continue;
            }
            let is_likely = readers.iter().any(|reader| reader.opens(entry.path())) && !is_side_file(&entry);
            if !is_likely && !has_locks && !entry.path_is_symlink() {
                continue;
            }
            let is_excluded = others_depth.is_some() || self.excludes(entry.path());
            let file = File {
                path: entry.path().into(),
                asked: if is_likely { Asked::BySearch } else { Asked::Unlikely },
                scope: if is_excluded || !is_likely { Scope::LockedRules } else { Scope::AllRules },
                is_in_directory: true,
                ..directory.clone()
            };
            if entry.path_is_symlink() && file.path.is_dir() {
                self.note_link(file, is_excluded, &directory.path);
            // A link to a file counts, and a broken one is an error. A pipe would never end.
            } else if (is_likely || has_locks) && (entry.file_type().is_file() || is_file_or_missing(&file.path)) {
                found.push(Input { file, content: Content::OnDisk, role: Role::Current });
            }
        }
    }

    fn note_link(&mut self, link: File, is_excluded: bool, searched: &Path) {
        let verdict = if self.has_locks && !leads_within(&link.path, searched) {
            broken(NotSearched::Link)
        } else if is_excluded {
            return;
        } else {
            Verdict::Unrelated(Some(NotSearched::Link.into()))
        };
        self.settled.push(File { scope: Scope::AllRules, ..link }.entry(verdict));
    }

    /// Like [`empty_directories`](Self::empty_directories), and a run that found nothing at all is an error too.
    pub fn without_input(&self, accounted: &[&str]) -> Vec<Entry> {
        let mut empty = self.empty_directories(accounted);
        if empty.is_empty() && accounted.is_empty() && self.needs_input {
            empty.push(Input::path("").file.entry(broken(NotSearched::NoInput)));
        }
        empty
    }

    /// An error for each named directory that holds none of the files that were `accounted` for.
    pub fn empty_directories(&self, accounted: &[&str]) -> Vec<Entry> {
        let mut holding = FxHashSet::<&Path>::default();
        for name in accounted.iter().filter(|_| !self.directories.is_empty()) {
            holding.extend(Path::new(name).ancestors());
        }
        let mut empty = Vec::new();
        for directory in self.directories.iter().filter(|directory| directory.asked == Asked::ByName) {
            let is_left_out = !accounted.is_empty() && self.excludes(&directory.path);
            if !is_left_out && !holding.contains(files::tidy(&directory.path).as_path()) {
                empty.push(directory.entry(broken(NotSearched::NoInput)));
            }
        }
        empty
    }
}

/// Such a name stands for another file in each run, as that of a shell's `<(...)` does.
fn is_descriptor(path: &Path) -> bool {
    ["/dev/stdin", "/dev/fd", "/proc/self/fd"].iter().any(|start| path.starts_with(start))
}

fn is_named(entry: &DirEntry, names: &[&str]) -> bool {
    names.iter().any(|name| entry.file_name() == *name)
}

fn is_of_others(entry: &DirEntry) -> bool {
    let holds_test_cases = entry.file_name() == "cases" && entry.path().with_file_name(BUNDLE_MANIFEST).is_file();
    holds_test_cases || is_named(entry, &OF_OTHERS)
}

/// What Emacs and macOS leave beside a file.
fn is_side_file(entry: &DirEntry) -> bool {
    let name = entry.file_name().as_encoded_bytes();
    name.starts_with(b".#") || name.starts_with(b"._")
}

fn is_file_or_missing(path: &Path) -> bool {
    path.is_file() || !path.exists()
}

/// Whether the search of `searched` reaches the link's target by itself.
fn leads_within(link: &Path, searched: &Path) -> bool {
    let (Ok(target), Ok(searched)) = (link.canonicalize(), searched.canonicalize()) else { return false };
    let within: Option<PathBuf> = target.strip_prefix(searched).ok().map(Into::into);
    within.is_some_and(|within| !within.iter().any(|part| OF_TOOLS.iter().any(|name| part == *name)))
}
