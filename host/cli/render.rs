//! `--render`: runs the user's own `kustomize`, `helm` and `terraform`.

use std::ffi::OsString;
use std::io::{self, Read, Seek};
use std::path::{self, Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use poolguard::{Cause, Renderer};

use crate::base::git::without_repository;

/// That of any input.
const MAX_OUTPUT_BYTES: u64 = 1 << 30;
const MAX_MESSAGE_BYTES: u64 = 2 << 10;
const POLL: Duration = Duration::from_millis(5);

#[derive(Debug)]
pub struct Programs {
    /// Whatever they write goes here.
    pub scratch: PathBuf,
    pub time_limit: Duration,
}

/// A program, and its subcommand.
type Tool = [&'static str; 2];

impl Renderer for Programs {
    fn kustomization(&self, directory: &Path) -> Result<Vec<u8>, Cause> {
        // Both leave plugins and functions off, unless a flag turns them on.
        let directory = path::absolute(directory)?;
        self.run(&[["kustomize", "build"], ["kubectl", "kustomize"]], |command, verb| {
            command.arg(verb).arg(&directory);
        })
    }

    fn chart(&self, directory: &Path) -> Result<Vec<u8>, Cause> {
        let directory = path::absolute(directory)?;
        self.run(&[["helm", "template"]], |command, verb| {
            command.arg(verb).arg(&directory).env("HELM_PLUGINS", self.scratch.join("no-plugins"));
        })
    }

    fn modules(&self, root: &Path) -> Result<PathBuf, Cause> {
        let data = tempfile::tempdir_in(&self.scratch)?.keep();
        let mut chdir = OsString::from("-chdir=");
        chdir.push(path::absolute(root)?);
        let mut tools = [["terraform", "get"], ["tofu", "get"]];
        let mut names = std::fs::read_dir(root)?.flatten().map(|entry| entry.file_name());
        if names.any(|name| name.to_string_lossy().trim_end_matches(".json").ends_with(".tofu")) {
            tools.reverse();
        }
        self.run(&tools, |command, verb| {
            command.arg(&chdir).args([verb, "-no-color"]).env("TF_DATA_DIR", &data).env("CHECKPOINT_DISABLE", "1");
        })?;
        Ok(data)
    }
}

impl Programs {
    /// The output of the first of `tools` that is installed.
    fn run(&self, tools: &[Tool], prepare: impl Fn(&mut Command, &str)) -> Result<Vec<u8>, Cause> {
        for [program, verb] in tools {
            let mut command = Command::new(program);
            prepare(&mut command, verb);
            match self.output(&mut command).with_context(|| format!("`{program} {verb}` failed")) {
                Ok(Some(output)) => return Ok(output),
                Ok(None) => {}
                Err(error) => return Err(format!("{error:#}").into()),
            }
        }
        let names: Vec<_> = tools.iter().map(|[program, _]| format!("`{program}`")).collect();
        Err(format!("`--render` needs {} on PATH", names.join(" or ")).into())
    }

    fn output(&self, command: &mut Command) -> Result<Option<Vec<u8>>> {
        // Unlike pipes, files never fill up, and are not held open by a child that outlives the program.
        let (mut stdout, mut stderr) = (tempfile::tempfile_in(&self.scratch)?, tempfile::tempfile_in(&self.scratch)?);
        without_repository(command).env("GIT_TERMINAL_PROMPT", "0").env("TMPDIR", &self.scratch);
        let mut child =
            match command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn() {
                Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
                spawned => spawned?,
            };
        let status = self.wait(&mut child, &stdout).inspect_err(|_| {
            child.kill().and_then(|()| child.wait()).ok();
        })?;
        let mut bytes = Vec::new();
        if !status.success() {
            stderr.rewind()?;
            stderr.take(MAX_MESSAGE_BYTES).read_to_end(&mut bytes)?;
            ensure!(!bytes.trim_ascii().is_empty(), "{status}");
            bail!("{}", self.without_scratch(&String::from_utf8_lossy(&bytes)));
        }
        stdout.rewind()?;
        stdout.read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }

    fn wait(&self, child: &mut Child, output: &std::fs::File) -> Result<ExitStatus> {
        let start = Instant::now();
        loop {
            let status = child.try_wait()?;
            ensure!(output.metadata()?.len() <= MAX_OUTPUT_BYTES, "its output is larger than 1024 MiB");
            if let Some(status) = status {
                return Ok(status);
            }
            let seconds = self.time_limit.as_secs();
            ensure!(start.elapsed() < self.time_limit, "it took longer than {seconds} s; see `--render-timeout`");
            std::thread::sleep(POLL);
        }
    }

    /// On one line, and with no path that is gone by the time it is read.
    fn without_scratch(&self, message: &str) -> String {
        let scratch = self.scratch.to_string_lossy();
        let message = message.replace(&format!("{scratch}/base"), ".").replace(&*scratch, "$TMPDIR");
        message.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}
