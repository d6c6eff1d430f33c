//! Writes to a directory as much of a commit as a run needs.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail, ensure};
use poolguard::{Difference, shell_word};

use super::git::{Entry, Kind, Repository, path_of};
use super::terraform;
use crate::output;

const RENDERED: [&str; 4] = ["kustomization.yaml", "kustomization.yml", "Kustomization", "Chart.yaml"];

/// All paths are from the root of the repository.
pub struct Needs {
    /// What the run checks.
    pub paths: HashSet<PathBuf>,
    /// What is needed even if it has not changed: var files, and what standard input stands for.
    pub whole: HashSet<PathBuf>,
    pub render: bool,
}

/// A commit of the repository or of a submodule. The paths of its entries are from the outermost root.
struct Commit {
    repository: Repository,
    entries: Vec<Entry>,
}

pub struct Tree<'a> {
    root: &'a Path,
    copy: &'a Path,
    needs: &'a Needs,
    commits: Vec<Commit>,
    changed: HashSet<PathBuf>,
    written: HashSet<PathBuf>,
}

pub fn is_below(path: &Path, any_of: &HashSet<PathBuf>) -> bool {
    !any_of.is_empty() && path.ancestors().any(|above| any_of.contains(above))
}

fn parent_of(path: &Path) -> PathBuf {
    path.parent().unwrap_or(path).into()
}

fn is_rendered(path: &Path) -> bool {
    path.file_name().is_some_and(|name| RENDERED.iter().any(|known| name == *known))
}

/// A hard link would be quicker, but it touches the original, which Git then takes for changed.
pub fn mirror(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(parent_of(to))?;
    match File::create_new(to) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        copy => io::copy(&mut File::open(from)?, &mut copy?).map(drop),
    }
}

impl<'a> Tree<'a> {
    /// Writes `commit` to `copy`, and says how that differs from the work tree.
    pub fn write(repository: &'a Repository, commit: &str, needs: &'a Needs, copy: &'a Path) -> Result<Difference> {
        let (root, changed, written) = (&repository.root, HashSet::new(), HashSet::new());
        let mut tree = Self { root, copy, needs, commits: Vec::new(), changed, written };
        // It tells the readers where the checkout ends.
        fs::create_dir_all(copy.join(".git"))?;
        tree.list(PathBuf::new(), commit)?;
        let links = tree.links()?;
        // A link's target may have changed though the link has not, so both are always written.
        let mut whole = needs.whole.clone();
        whole.extend(links.iter().filter_map(|(_, target)| target.strip_prefix(copy).ok().map(PathBuf::from)));
        if needs.render {
            whole.extend(tree.files().filter(|path| is_rendered(path)).map(parent_of));
        }
        let changed = tree.changed.clone();
        tree.write_files(|path| changed.contains(path) || is_rendered(path) || is_below(path, &whole))?;
        tree.write_terraform(!links.is_empty())?;
        if needs.render {
            tree.lend_chart_dependencies()?;
            // Such as the `.env` of a generator. Plans are left out for their size.
            let is_lent = |path: &Path| path.extension().is_none_or(|ending| ending != "tgz" && ending != "json");
            tree.lend_ignored(|path| is_below(path, &whole) && is_lent(path))?;
        }
        // Links come last, so that nothing is written through one.
        for (link, target) in links {
            tree.write_link(&link, &target)?;
        }
        let unchanged = tree.files().filter(|path| !tree.written.contains(*path) && is_below(path, &needs.paths));
        Ok(Difference { unchanged: unchanged.map(PathBuf::from).collect(), changed: changed.into_iter().collect() })
    }

    fn list(&mut self, prefix: PathBuf, commit: &str) -> Result<()> {
        let repository = Repository { root: self.root.join(&prefix) };
        let mut changed = repository.changed_since(commit)?;
        if !is_below(&prefix, &self.needs.paths) {
            changed.extend(repository.untracked()?);
        }
        self.changed.extend(changed.iter().map(|path| prefix.join(path)));
        let mut entries = repository.entries(commit)?;
        for entry in &mut entries {
            let is_plain = entry.path.components().all(|part| matches!(part, Component::Normal(_)));
            ensure!(is_plain, "it holds the path `{}`, which no checkout can", entry.path.display());
            entry.path = prefix.join(&entry.path);
            if entry.kind == Kind::Submodule {
                self.list_submodule(entry)?;
            }
        }
        self.commits.push(Commit { repository, entries });
        Ok(())
    }

    fn list_submodule(&mut self, Entry { path, id, .. }: &Entry) -> Result<()> {
        let (submodule, name) = (Repository { root: self.root.join(path) }, shell_word(&path.to_string_lossy()));
        let is_in_run = is_below(path, &self.needs.paths) || self.needs.paths.iter().any(|it| it.starts_with(path));
        if !submodule.root.join(".git").exists() {
            if is_in_run {
                output::remark("note", format!("the submodule {name} is not checked out, so it was not compared"));
            }
        } else if submodule.commit(id).is_some() {
            self.list(path.clone(), id)?;
        } else if is_in_run {
            bail!("the submodule {name} lacks its earlier commit; run `git -C {name} fetch origin {id}`");
        }
        Ok(())
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        let entries = self.commits.iter().flat_map(|commit| &commit.entries);
        entries.filter(|entry| entry.kind == Kind::File).map(|entry| entry.path.as_path())
    }

    fn write_files(&mut self, is_needed: impl Fn(&Path) -> bool) -> Result<()> {
        for Commit { repository, entries } in &self.commits {
            let mut stored = Vec::new();
            for entry in entries.iter().filter(|entry| entry.kind == Kind::File && is_needed(&entry.path)) {
                if !self.written.insert(entry.path.clone()) {
                    continue;
                }
                // A sparse checkout lacks files that have not changed, and the base must lack them too.
                let today = self.root.join(&entry.path);
                if self.changed.contains(&entry.path) {
                    stored.push(entry);
                } else if today.is_file() {
                    mirror(&today, &self.copy.join(&entry.path))?;
                }
            }
            repository.read(&stored, |entry, contents| {
                let file = self.copy.join(&entry.path);
                fs::create_dir_all(parent_of(&file))?;
                io::copy(contents, &mut File::create_new(file)?)?;
                Ok(())
            })?;
        }
        Ok(())
    }

    /// A stack can call a module anywhere in the repository, and read any file.
    fn write_terraform(&mut self, has_links: bool) -> Result<()> {
        let paths = &self.needs.paths;
        let is_in_run = |path: &Path| terraform::is_source(path) && is_below(path, paths);
        if !has_links && !paths.iter().any(|path| terraform::is_source(path)) && !self.files().any(is_in_run) {
            return Ok(());
        }
        self.write_files(terraform::is_source)?;
        let sources: Vec<_> = self.files().filter(|path| terraform::is_source(path)).map(PathBuf::from).collect();
        let mentions = terraform::Mentions::of(self.copy, &sources);
        self.write_files(|path| mentions.as_ref().is_some_and(|it| it.may_lead_to(path)))?;
        self.lend_ignored(|path| terraform::is_source(path) || mentions.as_ref().is_some_and(|it| it.names(path)))?;
        for directory in sources.iter().map(|path| parent_of(path)).collect::<HashSet<_>>() {
            terraform::lend_modules(&self.root.join(&directory), &self.copy.join(&directory))?;
        }
        Ok(())
    }

    /// No commit holds a file that Git ignores, such as `terraform.tfvars`, so it is taken to be unchanged.
    fn lend_ignored(&self, is_needed: impl Fn(&Path) -> bool) -> Result<()> {
        for Commit { repository, .. } in &self.commits {
            for file in repository.ignored()?.iter().map(|path| repository.root.join(path)) {
                let path = file.strip_prefix(self.root)?;
                if is_needed(path) && file.is_file() {
                    mirror(&file, &self.copy.join(path))?;
                }
            }
        }
        Ok(())
    }

    /// What `helm dependency build` downloads is seldom committed. It serves both versions of an unchanged chart.
    fn lend_chart_dependencies(&self) -> Result<()> {
        for chart in self.files().filter(|path| path.ends_with("Chart.yaml")).map(parent_of) {
            let is_same = |name| {
                fs::read(self.root.join(&chart).join(name)).ok() == fs::read(self.copy.join(&chart).join(name)).ok()
            };
            let lent = self.copy.join(&chart).join("charts");
            let is_locked_alike = self.copy.join(&chart).join("Chart.lock").exists() && is_same("Chart.lock");
            if lent.exists() || !is_same("Chart.yaml") && !is_locked_alike {
                continue;
            }
            for archive in fs::read_dir(self.root.join(&chart).join("charts")).into_iter().flatten().flatten() {
                if archive.path().extension().is_some_and(|extension| extension == "tgz") {
                    mirror(&archive.path(), &lent.join(archive.file_name()))?;
                }
            }
        }
        Ok(())
    }

    /// Each link with where it is to lead: into the copy, unless it leaves the repository.
    fn links(&self) -> Result<Vec<(PathBuf, PathBuf)>> {
        let mut links = Vec::new();
        for Commit { repository, entries } in &self.commits {
            let is_checked_out = |path: &Path| self.changed.contains(path) || self.root.join(path).is_symlink();
            let stored: Vec<_> =
                entries.iter().filter(|it| it.kind == Kind::Link && is_checked_out(&it.path)).collect();
            repository.read(&stored, |entry, contents| {
                let mut written = Vec::new();
                contents.read_to_end(&mut written)?;
                let mut target = self.root.join(parent_of(&entry.path));
                for part in path_of(&written).components() {
                    if part == Component::ParentDir {
                        target.pop();
                    } else {
                        target.push(part);
                    }
                }
                let within = target.strip_prefix(self.root).map(|within| self.copy.join(within));
                links.push((entry.path.clone(), within.unwrap_or(target)));
                Ok(())
            })?;
        }
        Ok(links)
    }

    fn write_link(&self, link: &Path, target: &Path) -> Result<()> {
        let is_through_link = link.ancestors().any(|above| self.copy.join(above).is_symlink());
        ensure!(!is_through_link, "it holds `{}` below a link, which no checkout can", link.display());
        let link = self.copy.join(link);
        fs::create_dir_all(parent_of(&link))?;
        #[cfg(unix)]
        std::os::unix::fs::symlink(target, link)?;
        #[cfg(not(unix))]
        mirror(target, &link).ok();
        Ok(())
    }
}
