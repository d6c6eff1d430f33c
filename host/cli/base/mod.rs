//! `--base`: from a revision or a path to the input that is the earlier version.

pub mod git;
mod terraform;
mod tree;

use std::collections::HashSet;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use poolguard::Input;

use git::Repository;
use tree::{Needs, Tree};

use crate::options::{InputOptions, STDIN};

pub fn input(base: &Path, options: &InputOptions) -> Result<Input> {
    let input = if base.exists() { of_path(base, options) } else { of_revision(&base.to_string_lossy(), options) };
    input.with_context(|| format!("--base {}", base.display()))
}

fn of_path(base: &Path, options: &InputOptions) -> Result<Input> {
    let name = base.to_string_lossy();
    let may_be_revision = !base.is_absolute() && !name.starts_with('.') && !name.ends_with('/');
    // Otherwise a pull request could choose what it is compared with, by adding a folder `main`.
    if may_be_revision && repository_of(options).is_ok_and(|repository| repository.commit(&name).is_some()) {
        bail!("it is both a path and a revision; write `./{name}` for the path, or `{name}^0` for the revision");
    }
    Ok(Input::path(base).base_of(counterpart(base, options)?))
}

/// What the path `base` is the earlier version of.
fn counterpart(base: &Path, options: &InputOptions) -> Result<PathBuf> {
    let paths = &options.paths;
    match &paths[..] {
        [only] if only == "-" => return Ok(options.stdin_name.as_deref().unwrap_or(STDIN).into()),
        [only] if !base.is_dir() => return Ok(only.clone()),
        [only] if only.is_dir() => {
            // Such as `check clusters --base ../old-checkout`.
            let is_checkout = only.is_relative() && !only.starts_with("..") && base.join(only).is_dir();
            return Ok(if is_checkout && !only.join(only).is_dir() { ".".into() } else { only.clone() });
        }
        _ => ensure!(base.is_dir(), "the earlier version of several paths must be a directory or a revision"),
    }
    ensure!(paths.iter().all(|path| path != "-"), "standard input can be compared only by itself");
    let paths = paths.iter().map(path::absolute).collect::<Result<Vec<_>, _>>()?;
    let working = std::env::current_dir()?;
    for directory in [working.as_path()].into_iter().chain(paths[0].ancestors()) {
        let within: Result<Vec<_>, _> = paths.iter().map(|path| path.strip_prefix(directory)).collect();
        let is_in_base = |path: &&Path| *path != "" && !path.starts_with("..") && base.join(path).exists();
        if within.is_ok_and(|within| within.iter().any(is_in_base)) {
            return Ok(from_here(directory));
        }
    }
    // One file may hold what was a directory of them.
    ensure!(paths.len() == 1, "it holds none of the paths to check");
    Ok(options.paths[0].clone())
}

fn of_revision(revision: &str, options: &InputOptions) -> Result<Input> {
    let repository = repository_of(options).context("no such file or directory, and no repository to ask")?;
    let commit = repository.merge_base(revision)?;
    let within = |path: &Path| through_links(path).strip_prefix(&repository.root).ok().map(PathBuf::from);
    let mut needs = Needs { paths: HashSet::new(), whole: HashSet::new(), render: options.render };
    needs.whole.extend(options.var_file.iter().filter_map(|file| within(file)));
    let mut piped = None;
    for mut path in options.paths.iter().map(PathBuf::as_path) {
        if path == "-" {
            let name = options.stdin_name.as_ref().context("give the path of standard input with `--stdin-name`")?;
            path = *piped.insert(Path::new(name));
            needs.whole.extend(within(path));
        }
        needs.paths.insert(within(path).with_context(|| format!("{} is outside the repository", path.display()))?);
    }
    let copy = options.scratch()?.join("base");
    let difference = Tree::write(&repository, &commit, &needs, &copy)?;
    if let Some(name) = piped {
        let is_known = name.exists() || within(name).is_some_and(|name| copy.join(name).exists());
        ensure!(is_known, "neither version has `{}`; give a file as the base of a pipe", name.display());
    }
    Ok(Input::path(copy).if_related().partial_base_of(from_here(&repository.root), difference))
}

/// That of the working directory, or else that of the first path.
fn repository_of(options: &InputOptions) -> Result<Repository> {
    let first = through_links(&options.paths[0]);
    match Repository::holding(Path::new(".")) {
        Ok(repository) if first.starts_with(&repository.root) => Ok(repository),
        here => Repository::holding(first.ancestors().find(|above| above.is_dir()).unwrap_or(&first)).or(here),
    }
}

/// With the links of its directories followed, as far as they exist.
fn through_links(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or(path.into());
    let through = |above: &Path| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?));
    path.ancestors().filter(|above| above.is_dir()).find_map(through).unwrap_or(path.clone())
}

fn from_here(directory: &Path) -> PathBuf {
    Path::new(".")
        .join(pathdiff::diff_paths(through_links(directory), through_links(Path::new("."))).unwrap_or(directory.into()))
}
