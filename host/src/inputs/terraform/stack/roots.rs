//! Works out which stacks the source files of a run belong to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use walkdir::WalkDir;

use super::listed::Listed;
use super::{Installer, Recipe, Stack};
use crate::inputs::reader::{Asked, File, Origin, Reading, Renderer, broken, variant_name};
use crate::inputs::terraform::fix::Offers;
use crate::inputs::terraform::source::{
    Modules, Source, checkout_of, has_blocks, is_loaded_by_itself, is_local, is_source_name, is_var_file_name,
};
use crate::inputs::text::{lock, mentions};
use crate::model::input::{Entry, Naming, Scope};
use crate::model::{files, parallel};

/// Directories are known by their real paths.
#[derive(Default)]
pub struct Roots {
    files: Mutex<Vec<File>>,
    planned: Mutex<BTreeSet<PathBuf>>,
    /// Real paths of source files that are excluded.
    left_out: BTreeSet<PathBuf>,
    modules: Modules,
}

#[derive(Debug, thiserror::Error)]
enum Unmatched {
    #[error("no file matches the `var_files` of its entry in `stacks`")]
    Pattern,
    #[error("it holds values for variables; give it with `--var-file`, or list it under `stacks` in poolguard.toml")]
    VarFile,
}

/// A directory with source, and how it came into the run.
#[derive(Clone)]
struct Directory {
    path: PathBuf,
    scope: Scope,
    var_files: Vec<PathBuf>,
    renderer: Option<Arc<dyn Renderer>>,
}

type Directories = BTreeMap<PathBuf, Directory>;

pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| files::tidy(path))
}

impl Roots {
    pub fn opens(path: &Path) -> bool {
        is_source_name(file_name(path))
    }

    /// Whether the file counts as a part of a stack, and not by itself.
    pub fn gathers(file: &File) -> bool {
        file.origin == Origin::Disk
            && (Self::opens(&file.path) || !file.is_in_directory && is_var_file_name(file_name(&file.path)))
    }

    pub fn leave_out(&mut self, files: &[&File]) {
        for file in files.iter().filter(|file| file.scope == Scope::LockedRules && Self::gathers(file)) {
            self.left_out.insert(real(files::directory_of(&file.path)).join(file_name(&file.path)));
        }
    }

    /// Takes a file that is source, and no manifest under such a name.
    pub fn add(&self, file: &File, text: &str) -> bool {
        // Those that a stack uses are read with it.
        if file.is_in_directory && is_var_file_name(file_name(&file.path)) && !mentions(text, "apiVersion") {
            return true;
        }
        let is_source =
            Self::gathers(file) && (!mentions(text, "apiVersion") || !Self::opens(&file.path) || has_blocks(text));
        if is_source {
            lock(&self.files).push(file.clone());
        }
        is_source
    }

    pub fn add_plan(&self, root: &Path) {
        lock(&self.planned).insert(real(root));
    }

    pub fn stacks(&self, run: &Reading, offers: &Offers) -> Vec<Entry> {
        let mut files = std::mem::take(&mut *lock(&self.files));
        files.sort_by(|a, b| a.path.cmp(&b.path));
        if files.is_empty() {
            return Vec::new();
        }
        let listed: Vec<_> = run.config.stacks.iter().map(|stack| Listed::new(stack, run)).collect();
        let (mut found, mut named, mut entries) = (Directories::new(), Directories::new(), Vec::new());
        for group in files.chunk_by(|a, b| a.path.parent() == b.path.parent()) {
            let path = files::directory_of(&group[0].path);
            let real_path = real(path);
            for file in group {
                let directory = Directory {
                    path: path.into(),
                    scope: file.scope,
                    var_files: file.var_files.clone(),
                    renderer: file.renderer.clone(),
                };
                if Self::opens(&file.path) || is_loaded_by_itself(file_name(&file.path)) {
                    insert(if file.is_in_directory { &mut found } else { &mut named }, &real_path, directory);
                } else {
                    let mut users = listed.iter().filter(|stack| stack.reads(&file.path)).peekable();
                    if users.peek().is_none() && file.asked == Asked::ByName {
                        entries.push(file.entry(broken(Unmatched::VarFile)));
                    }
                    for stack in users {
                        insert(
                            &mut found,
                            &stack.real_root,
                            Directory { path: stack.root.clone(), ..directory.clone() },
                        );
                    }
                }
            }
        }
        let mut recipes = Vec::new();
        let roots = self.roots(found, named, &listed, run);
        for (real_path, Directory { path, scope, var_files, renderer }) in &roots {
            let installer = renderer.clone().map(|renderer| Arc::new(Installer::new(renderer)));
            let name = files::name(path);
            let recipe = |name, var_files| {
                (*scope, Recipe { name, root: path, var_files, left_out: &self.left_out, installer: installer.clone() })
            };
            let own: Vec<_> =
                listed.iter().filter(|stack| stack.real_root == *real_path && var_files.is_empty()).collect();
            if own.is_empty() {
                recipes.push(recipe(name.clone(), var_files.clone()));
            }
            for stack in own {
                if stack.matches.is_empty() && stack.has_patterns {
                    entries.push(Entry {
                        name: name.clone(),
                        naming: Naming::Lasting,
                        scope: *scope,
                        verdict: broken(Unmatched::Pattern),
                    });
                } else if stack.matches.is_empty() {
                    recipes.push(recipe(name.clone(), stack.common.clone()));
                }
                for file in &stack.matches {
                    let name = variant_name(&name, &files::relative(file, run.config.directory()));
                    recipes.push(recipe(name, stack.common.iter().chain([file]).cloned().collect()));
                }
            }
        }
        entries.extend(parallel::map(recipes, |(scope, mut recipe)| {
            static NOTHING: BTreeSet<PathBuf> = BTreeSet::new();
            if scope == Scope::LockedRules {
                recipe.left_out = &NOTHING;
            }
            let name = recipe.name.clone();
            Entry { name, naming: Naming::Lasting, scope, verdict: Stack::read(recipe, run, &self.modules, offers) }
        }));
        entries
    }

    /// The directories that are checked as root modules: those that have no plan, and that nothing calls.
    /// A file that was `named` by itself stands for the stacks of its checkout that use its directory.
    fn roots(&self, mut found: Directories, named: Directories, listed: &[Listed], run: &Reading) -> Directories {
        let planned = lock(&self.planned).clone();
        if found.keys().chain(named.keys()).all(|path| planned.contains(path)) {
            return Directories::new();
        }
        let mut others = Directories::new();
        let checkouts: BTreeMap<_, _> = named.values().filter_map(|it| Some((checkout_of(&it.path)?, it))).collect();
        for (checkout, like) in checkouts {
            others.extend(directories_in(&checkout, like, run));
        }
        found.extend(named.clone());
        let callers: BTreeSet<_> = found.keys().chain(others.keys()).chain(&planned).collect();
        let reach: BTreeMap<_, _> = parallel::map(callers.into_iter().collect(), |real_path| {
            let path = found.get(real_path).or(others.get(real_path)).map_or(real_path, |directory| &directory.path);
            (real_path.clone(), self.called_from(path))
        })
        .into_iter()
        .collect();
        for (real_path, directory) in others {
            if reach[&real_path].iter().any(|called| named.contains_key(called)) {
                found.entry(real_path).or_insert(directory);
            }
        }
        let mut called = BTreeSet::new();
        for caller in found.keys().chain(&planned) {
            let is_excluded = |path| found.get(path).is_some_and(|directory| directory.scope == Scope::LockedRules);
            // Modules that call each other in a circle would all count as called, and none be checked.
            let counts = |callee: &&PathBuf| {
                !reach.get(*callee).is_some_and(|back| back.contains(caller))
                    && (!is_excluded(caller) || found.get(*callee).is_none_or(|it| it.scope == Scope::LockedRules))
            };
            called.extend(reach[caller].iter().filter(counts).cloned());
        }
        found.retain(|path, directory| {
            if planned.contains(path) {
                return false;
            }
            if !called.contains(path) || listed.iter().any(|stack| stack.real_root == *path) {
                return true;
            }
            // Otherwise a call with no instance would hide a root module from a locked rule.
            directory.scope = Scope::LockedRules;
            run.has_locks && self.modules.get(path).is_some_and(|module| module.has_backend())
        });
        found
    }

    /// The real paths of the local modules that `root` calls, and that those call.
    fn called_from(&self, root: &Path) -> BTreeSet<PathBuf> {
        let source = Source::new(Some(root), None, self.modules.clone()).for_tofu(true);
        let (mut waiting, mut called) = (Vec::from_iter(source.root_module()), BTreeSet::new());
        while let Some(module) = waiting.pop() {
            for block in module.keys("module.").filter_map(|key| source.block(&module, key)) {
                let path = block.literal("source").filter(|path| is_local(path));
                let callee = path.and_then(|path| self.modules.get(&module.directory.join(path)));
                waiting.extend(callee.filter(|callee| called.insert(callee.real_path.clone())));
            }
        }
        called
    }
}

/// A directory is excluded only if all its files are.
fn insert(directories: &mut Directories, real_path: &Path, directory: Directory) {
    if directories.get(real_path).is_none_or(|known| known.scope == Scope::LockedRules) {
        directories.insert(real_path.into(), directory);
    }
}

/// The directories with source in a checkout, except hidden and excluded ones.
fn directories_in(checkout: &Path, like: &Directory, run: &Reading) -> Directories {
    let (excluded, mut directories) = (run.config.exclusions(), Directories::new());
    let is_entered = |name: &str| !name.starts_with('.') && name != "node_modules";
    let walk = WalkDir::new(checkout)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || is_entered(file_name(entry.path())));
    for entry in walk.flatten().filter(|entry| Roots::opens(entry.path())) {
        let real_path = files::directory_of(entry.path());
        if !directories.contains_key(real_path)
            && !excluded.matches(&files::relative(entry.path(), run.config.directory()))
        {
            let path = Path::new(".").join(files::relative(real_path, &real(Path::new("."))));
            directories.insert(real_path.into(), Directory { path, ..like.clone() });
        }
    }
    directories
}
