//! Where the earlier version of each path is.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Input, Role};
use crate::config::Config;
use crate::inputs::reader::{Asked, File, Origin, Reader, variant_name, without_variant};
use crate::inputs::text::disk;
use crate::model::{Cause, files};

/// In bytes. A larger file is parsed in both versions, even if they are the same.
const COMPARED_UP_TO: u64 = 16 << 20;

/// What version control knows of two versions of a directory. Each path is from that directory.
#[derive(Debug, Default, PartialEq)]
pub struct Difference {
    /// Files that were added, edited or removed. Those outside the run are read too, to follow what moved.
    pub changed: Vec<PathBuf>,
    /// Files that are their own earlier version, and that the base therefore leaves out.
    pub unchanged: Vec<PathBuf>,
}

/// All that is at or below `current` has its earlier version at the same place below `earlier`.
pub struct Base {
    earlier: Input,
    current: PathBuf,
    difference: Arc<Difference>,
    /// Both are directories.
    is_tree: bool,
    /// No input of the run is given as bytes, which may differ from the file that they are named after.
    is_all_on_disk: bool,
    /// The paths of the run as the user spelt them, by their place below `current`.
    spellings: FxHashMap<PathBuf, PathBuf>,
}

fn below(path: &Path, directory: &Path) -> Option<PathBuf> {
    Some(PathBuf::from(files::relative(path, directory))).filter(|within| !within.starts_with(".."))
}

impl Base {
    pub fn of(input: &Input, all: &[Input]) -> Option<Self> {
        let Role::BaseOf(current, difference) = &input.role else { return None };
        let is_all_on_disk = all.iter().all(|it| it.role != Role::Current || it.file.origin == Origin::Disk);
        let is_gone = !current.exists() && is_all_on_disk;
        let mut base = Self {
            earlier: Input { role: Role::Current, ..input.clone() },
            current: current.clone(),
            difference: Arc::clone(difference),
            is_tree: input.is_directory() && (current.is_dir() || is_gone),
            is_all_on_disk,
            spellings: FxHashMap::default(),
        };
        for path in all.iter().filter(|input| input.role == Role::Current).map(|input| &input.file.path) {
            let Some(place) = base.place_of(path) else { continue };
            // What lies beside a file, such as the stack that it is a part of, is spelt alike.
            if let (Some(place), Some(directory), false) = (place.parent(), path.parent(), path.is_dir()) {
                base.spellings.entry(place.into()).or_insert(directory.into());
            }
            base.spellings.insert(place, path.clone());
        }
        Some(base)
    }

    /// The place of `path` below `current`, which it may reach through a link.
    fn place_of(&self, path: &Path) -> Option<PathBuf> {
        below(path, &self.current).or_else(|| {
            let directory = path.ancestors().find(|above| above.is_dir())?;
            let real = directory.canonicalize().ok()?.join(path.strip_prefix(directory).ok()?);
            below(&real, &self.current.canonicalize().ok()?)
        })
    }

    /// Where the earlier version of `path` is, if this base has a place for it.
    fn earlier_path(&self, path: &Path) -> Option<PathBuf> {
        Some(Path::new(".").join(files::tidy(&self.earlier.file.path.join(self.place_of(path)?))))
    }

    /// What a path of the earlier version is called today.
    pub fn current_path(&self, earlier: &Path) -> PathBuf {
        let place = PathBuf::from(files::relative(earlier, &self.earlier.file.path));
        if place == Path::new("..") {
            return files::directory_of(&self.current).into();
        }
        if place.starts_with("..") {
            return earlier.into();
        }
        if self.is_tree { self.spelt(&place) } else { self.current.clone() }
    }

    fn spelt(&self, place: &Path) -> PathBuf {
        let through = |above: &Path| Some(self.spellings.get(above)?.join(place.strip_prefix(above).ok()?));
        if let Some(path) = place.ancestors().find_map(through) {
            return files::tidy(&path);
        }
        let current = files::tidy(&self.current.join(place));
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
        if Path::new(name).is_file() {
            return files::name(&self.current_path(Path::new(name)));
        }
        let file = self.current_path(&earlier.directory().join(variant));
        variant_name(&renamed, &files::relative(&file, current.directory()))
    }

    /// Adds to `cause` the file that it is about. A copy that the user never named goes by the original's name.
    pub fn name_in_message(&self, name: &str, cause: Cause) -> Cause {
        if self.earlier.file.asked == Asked::ByName {
            return format!("{name}: {cause}").into();
        }
        let (copy, mut message) = (&self.earlier.file.path, cause.to_string());
        let original = files::name(&self.current);
        let mut spellings = [files::relative(copy, Path::new(".")), files::display(copy)];
        // One may be the end of the other.
        spellings.sort_by_key(|spelling| Reverse(spelling.len()));
        for spelling in spellings.iter().filter(|spelling| !spelling.is_empty()) {
            let within = if original == "." { String::new() } else { format!("{original}/") };
            message = message.replace(&format!("{spelling}/"), &within).replace(spelling, &original);
        }
        message.into()
    }

    /// `config`, with the paths that choose inputs leading into the earlier version.
    pub fn config(&self, config: &Config) -> Config {
        let mut earlier = config.clone();
        if let Some(file) = config.file.as_ref().and_then(|file| self.earlier_path(file)) {
            earlier.file = Some(file);
            return earlier;
        }
        // The patterns are about today's names.
        earlier.exclude.clear();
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

    /// Whether the path of `input` is gone, and was there before.
    pub fn has_lost(&self, input: &Input) -> bool {
        let path = &input.file.path;
        let is_gone = input.file.origin == Origin::Disk && path.symlink_metadata().is_err();
        is_gone && self.is_tree && self.earlier_path(path).is_some_and(|earlier| earlier.exists())
    }

    /// What to read of the earlier version, for a run on `inputs`.
    pub fn inputs(&self, inputs: &[Input], readers: &[Box<dyn Reader + '_>]) -> Vec<Input> {
        let mut earlier = Vec::new();
        for input in inputs {
            let Some(path) = self.earlier_path(&input.file.path) else { continue };
            let mut old = self.earlier.clone();
            // Values that the base lacks are taken to be unchanged, rather than to have been missing.
            let earlier_values =
                |file: &PathBuf| self.earlier_path(file).filter(|old| old.is_file()).unwrap_or(file.clone());
            old.file.var_files = input.file.var_files.iter().map(earlier_values).collect();
            if !self.is_tree {
                return vec![old];
            }
            if files::tidy(&path) != files::tidy(&old.file.path) {
                (old.file.path, old.file.asked) = (path, Asked::BySearch);
            }
            if input.file.origin == Origin::Pipe {
                continue;
            }
            // What the base lacks is new, but may be a part of something that is not.
            if old.file.path.exists() { earlier.push(old) } else { earlier.extend(old.other_parts(readers)) }
        }
        if self.is_tree { earlier } else { vec![self.earlier.clone()] }
    }

    /// Whether a file of the earlier version is the same today. Version control has already left those out.
    pub fn is_same_today(&self, old: &File) -> bool {
        if !self.is_tree || !self.is_all_on_disk || !self.difference.changed.is_empty() || old.renderer.is_some() {
            return false;
        }
        let [old, today] = [&old.path, &self.current_path(&old.path)].map(|path| disk::read(path, COMPARED_UP_TO).ok());
        old.is_some() && old == today
    }

    /// The names of the files that are their own earlier version.
    pub fn unchanged(&self) -> impl Iterator<Item = String> {
        self.difference.unchanged.iter().map(|place| files::name(&self.spelt(place)))
    }

    /// The files that changed outside the run on `inputs`: as they are, and as they were.
    pub fn changed_outside(&self, inputs: &[Input], readers: &[Box<dyn Reader + '_>]) -> [Vec<Input>; 2] {
        let in_run: FxHashSet<_> = inputs.iter().filter_map(|input| self.place_of(&input.file.path)).collect();
        let mut places: Vec<_> = self.difference.changed.iter().collect();
        places.retain(|place| !place.ancestors().any(|above| in_run.contains(above)));
        places.retain(|place| readers.iter().any(|reader| reader.opens(place)));
        places.sort();
        let today = places.iter().map(|place| self.spelt(place)).collect();
        let earlier = places.iter().map(|place| self.earlier.file.path.join(place)).collect();
        [today, earlier].map(|paths: Vec<PathBuf>| {
            let existing = paths.into_iter().filter(|path| path.is_file()).map(|path| Input::path(path).if_related());
            let alone = existing.filter(|input| !readers.iter().any(|reader| reader.gathers(&input.file)));
            alone.map(|input| input.with_renderer(self.earlier.file.renderer.clone())).collect()
        })
    }
}
