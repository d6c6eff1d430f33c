//! Asks the `git` program about a repository. Nothing here writes to it, or runs its filters or hooks.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use poolguard::shell_word;

/// Git sets these for hooks. They would lead every command to one repository, even in a submodule.
const OF_HOOKS: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

pub struct Repository {
    /// A real path.
    pub root: PathBuf,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    File,
    Link,
    Submodule,
}

/// What a commit holds at one path.
pub struct Entry {
    pub path: PathBuf,
    pub kind: Kind,
    pub id: String,
}

pub fn without_repository(command: &mut Command) -> &mut Command {
    OF_HOOKS.iter().fold(command, Command::env_remove)
}

fn git(directory: &Path) -> Command {
    let mut git = Command::new("git");
    without_repository(&mut git).arg("-C").arg(directory).stdin(Stdio::null());
    git.args(["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"]);
    git
}

fn output(git: &mut Command) -> Result<Vec<u8>> {
    let output = git.output().context("cannot run `git`")?;
    ensure!(output.status.success(), "git: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output.stdout)
}

fn line(git: &mut Command) -> Result<String> {
    Ok(String::from_utf8(output(git)?)?.trim_end_matches('\n').into())
}

fn records(listed: &[u8]) -> impl Iterator<Item = &[u8]> {
    listed.split(|byte| *byte == 0).filter(|record| !record.is_empty())
}

pub fn path_of(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

impl Repository {
    pub fn holding(directory: &Path) -> Result<Self> {
        let root = line(git(directory).args(["rev-parse", "--show-toplevel"]))?;
        Ok(Self { root: Path::new(&root).canonicalize()? })
    }

    pub fn commit(&self, revision: &str) -> Option<String> {
        let commit = format!("{revision}^{{commit}}");
        line(git(&self.root).args(["rev-parse", "--verify", "--quiet", "--end-of-options", &commit])).ok()
    }

    /// The commit at which `HEAD` left `revision`.
    pub fn merge_base(&self, revision: &str) -> Result<String> {
        let Some(commit) = self.commit(revision) else {
            bail!("no such file, directory or revision; {}", self.how_to_fetch(revision)?);
        };
        match line(git(&self.root).args(["merge-base", &commit, "HEAD"])) {
            Ok(base) => Ok(base),
            Err(_) if self.is_shallow()? => {
                bail!("this shallow clone lacks its merge base with HEAD; run `git fetch --unshallow origin`")
            }
            Err(_) => bail!("it has no history in common with HEAD"),
        }
    }

    fn is_shallow(&self) -> Result<bool> {
        Ok(line(git(&self.root).args(["rev-parse", "--is-shallow-repository"]))? == "true")
    }

    fn how_to_fetch(&self, revision: &str) -> Result<String> {
        let fetch = if self.is_shallow()? { "git fetch --unshallow" } else { "git fetch" };
        let name = revision.split(['~', '^', '@']).next().unwrap_or_default();
        let is_hash = name.len() >= 7 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        if is_hash || name.is_empty() || self.commit(name).is_some() {
            return Ok(format!("if this clone lacks it, run `{fetch} origin`"));
        }
        // A clone of one branch fetches no other, unless it is told where to put it.
        let branch = name.strip_prefix("origin/").unwrap_or(name);
        let mapping = shell_word(&format!("{branch}:refs/remotes/origin/{branch}"));
        let then = if branch == name { format!(" and give `--base origin/{revision}`") } else { String::new() };
        Ok(format!("if it is a branch, run `{fetch} origin {mapping}`{then}"))
    }

    pub fn entries(&self, commit: &str) -> Result<Vec<Entry>> {
        let listed = output(git(&self.root).args(["ls-tree", "-r", "-z", commit]))?;
        let entry = |record: &[u8]| {
            let tab = record.iter().position(|byte| *byte == b'\t')?;
            let mut fields = str::from_utf8(&record[..tab]).ok()?.split(' ');
            let kind = match fields.next()? {
                "120000" => Kind::Link,
                "160000" => Kind::Submodule,
                _ => Kind::File,
            };
            Some(Entry { path: path_of(&record[tab + 1..]), kind, id: fields.nth(1)?.into() })
        };
        records(&listed).map(|record| entry(record).context("git listed a tree in an unknown form")).collect()
    }

    /// The tracked files that may differ between `commit` and the work tree.
    pub fn changed_since(&self, commit: &str) -> Result<Vec<PathBuf>> {
        let mut diff = git(&self.root);
        // Git reads a file that is as new as the index through its filter. Listing them fails if there are none.
        let filters = output(git(&self.root).args(["config", "-z", "--name-only", "--get-regexp", r"^filter\."]));
        let mut count = std::env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
        for key in records(&filters.unwrap_or_default()) {
            diff.env(format!("GIT_CONFIG_KEY_{count}"), path_of(key)).env(format!("GIT_CONFIG_VALUE_{count}"), "");
            count += 1;
        }
        diff.env("GIT_CONFIG_COUNT", count.to_string());
        diff.args(["diff-index", "-z", "--name-only", "--no-renames", "--ignore-submodules", commit, "--"]);
        Ok(records(&output(&mut diff)?).map(path_of).collect())
    }

    pub fn untracked(&self) -> Result<Vec<PathBuf>> {
        let listed = output(git(&self.root).args(["ls-files", "-z", "--others", "--exclude-standard"]))?;
        Ok(records(&listed).map(path_of).collect())
    }

    /// A directory that is ignored as a whole stands for all that is in it.
    pub fn ignored(&self) -> Result<Vec<PathBuf>> {
        let arguments = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
        Ok(records(&output(git(&self.root).args(arguments))?).map(path_of).collect())
    }

    /// Gives `take` the contents of each entry, as they are stored.
    pub fn read(&self, entries: &[&Entry], mut take: impl FnMut(&Entry, &mut dyn Read) -> Result<()>) -> Result<()> {
        if entries.is_empty() {
            return Ok(());
        }
        // With a pipe, each side could wait for the other.
        let mut ids = tempfile::tempfile()?;
        ids.write_all(entries.iter().map(|entry| format!("{}\n", entry.id)).collect::<String>().as_bytes())?;
        ids.rewind()?;
        let mut reader = git(&self.root);
        let mut reader = reader.args(["cat-file", "--batch", "--buffer"]).stdin(ids).stdout(Stdio::piped()).spawn()?;
        let mut stored = BufReader::new(reader.stdout.take().context("git has no output")?);
        for entry in entries {
            let mut header = String::new();
            stored.read_line(&mut header)?;
            let Some(size) = header.split_whitespace().nth(2).and_then(|size| size.parse().ok()) else {
                bail!("this clone lacks the contents of {}; run `git fetch --refetch`", entry.path.display());
            };
            let mut contents = (&mut stored).take(size);
            take(entry, &mut contents).with_context(|| entry.path.display().to_string())?;
            io::copy(&mut contents, &mut io::sink())?;
            stored.read_exact(&mut [0])?;
        }
        reader.wait()?;
        Ok(())
    }
}
