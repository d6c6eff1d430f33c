//! `poolguard check` and `poolguard baseline`.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Args;
use indicatif::ProgressBar;
use poolguard::{Config, Engine, Format, Input, Report, Status, Style, shell_word};

use crate::options::{EngineOptions, InputOptions, judging_engine};
use crate::output;

const PROGRESS_AFTER: Duration = Duration::from_millis(500);

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    inputs: InputOptions,
    /// text, json, sarif, github, gitlab, junit, markdown or atlantis; repeatable [default: text]
    #[arg(long, short, value_name = "NAME[=FILE]", value_parser = Destination::parse)]
    format: Vec<Destination>,
    /// Accept the findings recorded by `poolguard baseline`
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Show the debug lines of policies
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    engine: EngineOptions,
}

#[derive(Clone)]
struct Destination {
    format: Format,
    file: Option<PathBuf>,
}

impl Destination {
    fn parse(written: &str) -> Result<Self> {
        let (name, file) = written.split_once('=').unwrap_or((written, "-"));
        Ok(Self { format: name.parse()?, file: (file != "-").then(|| std::path::absolute(file)).transpose()? })
    }

    fn write(&self, report: &Report) -> Result<()> {
        let mut style = Style::default();
        style.root =
            matches!(self.format, Format::Sarif | Format::Github | Format::Gitlab).then(repository_root).flatten();
        let Some(file) = &self.file else {
            (style.color, style.omit_errors) = (output::wants_color(), true);
            return output::stdout(|out| report.write(self.format, &style, out));
        };
        let write = || {
            file.parent().map_or(Ok(()), fs::create_dir_all)?;
            // A job's steps share their summary file, and each adds to it.
            let is_shared = std::env::var_os("GITHUB_STEP_SUMMARY").is_some_and(|summary| file.ends_with(summary));
            let mut out = BufWriter::new(
                File::options().create(true).write(true).append(is_shared).truncate(!is_shared).open(file)?,
            );
            report.write(self.format, &style, &mut out)?;
            out.flush()
        };
        write().with_context(|| file.display().to_string())
    }
}

/// An empty file has nothing to lose, and may be the one that a script made for the report.
fn is_unchecked_input(file: &Path, report: &Report) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.len() > 0)
        && report.errors.iter().any(|error| same_file::is_same_file(&error.input, file).unwrap_or(false))
}

fn repository_root() -> Option<PathBuf> {
    std::env::current_dir().ok()?.ancestors().find(|directory| directory.join(".git").exists()).map(Path::to_owned)
}

impl Check {
    pub fn run(self) -> Result<Status> {
        let destinations = self.destinations()?;
        // Whoever reads the report must see a failed start too, and not an older run's file.
        let config = self.config();
        let mut kept = vec![self.baseline.clone()];
        if let Ok(config) = &config {
            kept.extend([config.baseline.clone(), config.lock_file.clone()]);
            kept.extend(config.data.iter().cloned().map(Some));
            kept.extend(config.policies.iter().map(|policy| Some(policy.source.clone().into())));
        }
        let report = config.and_then(|config| self.report(config));
        let report = report.unwrap_or_else(|error| Report::not_started(format!("{error:#}")));
        report.debug.iter().filter(|_| self.debug).for_each(|line| output::remark("debug", line));
        report.errors.iter().for_each(output::error);
        for file in destinations.iter().filter_map(|destination| destination.file.as_ref()) {
            let is_source = file
                .extension()
                .is_some_and(|extension| ["tf", "tofu", "toml"].iter().any(|known| extension == *known));
            let is_kept = kept.iter().flatten().any(|kept| same_file::is_same_file(kept, file).unwrap_or(false));
            ensure!(
                !is_source && !is_kept && !is_unchecked_input(file, &report) && !self.inputs.include(file, &report),
                "{}: the report would overwrite an input",
                file.display()
            );
        }
        let written: Vec<_> = destinations.iter().map(|destination| destination.write(&report)).collect();
        written.into_iter().collect::<Result<()>>()?;
        // Atlantis judges the text, and drops it on any other exit code.
        let is_for_atlantis = matches!(self.format[..], [Destination { format: Format::Atlantis, file: None }]);
        Ok(if is_for_atlantis { Status::Passed } else { report.status })
    }

    fn destinations(&self) -> Result<Vec<Destination>> {
        let mut destinations = self.format.clone();
        if destinations.iter().all(|destination| destination.file.is_some()) {
            destinations.push(Destination { format: Format::Text, file: None });
        }
        for Destination { format, file } in &destinations {
            let is_document = matches!(format, Format::Json | Format::Sarif | Format::Gitlab | Format::Junit);
            let is_alone = destinations.iter().filter(|other| other.file == *file).count() == 1;
            ensure!(
                is_alone || !is_document && file.is_none(),
                "two formats share one output; write `--format NAME=FILE`"
            );
        }
        Ok(destinations)
    }

    fn config(&self) -> Result<Config> {
        let mut config = self.engine.config()?;
        config.baseline = self.baseline.clone().or(config.baseline);
        Ok(config)
    }

    fn report(&self, config: Config) -> Result<Report> {
        // The process is about to end, which frees the engine sooner than dropping it would.
        let engine = ManuallyDrop::new(judging_engine(config)?);
        Ok(check(&engine, self.inputs.inputs()?))
    }
}

pub fn check(engine: &Engine, inputs: Vec<Input>) -> Report {
    with_progress(|progress| engine.check_with_progress(inputs, progress))
}

/// Shows progress on a terminal, once the run has taken long.
pub fn with_progress(run: impl FnOnce(&(dyn Fn(usize, usize) + Sync)) -> Report) -> Report {
    if !io::stderr().is_terminal() {
        return run(&|_, _| {});
    }
    let (start, bar) = (Instant::now(), ProgressBar::no_length());
    let report = run(&|done, total| {
        if start.elapsed() >= PROGRESS_AFTER {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
    });
    bar.finish_and_clear();
    report
}

#[derive(Args)]
pub struct Baseline {
    #[command(flatten)]
    inputs: InputOptions,
    /// The file to write [default: the configured `baseline`, or poolguard-baseline.json]
    #[arg(long, short, alias = "baseline", value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Baseline {
    pub fn run(self) -> Result<Status> {
        let mut config = self.engine.config()?;
        let configured = config.baseline.take();
        let file = self.output.or(configured.clone()).unwrap_or("poolguard-baseline.json".into());
        let report = check(&judging_engine(config)?, self.inputs.inputs()?);
        ensure!(!self.inputs.include(&file, &report), "{}: the baseline would overwrite an input", file.display());
        let recorded = report.write_baseline(&file).inspect_err(|_| output::gaps(&report))?;
        report.errors.iter().for_each(|gap| output::remark("recorded as not checked", gap));
        output::say(format!("recorded {recorded} finding(s) in {}", file.display()))?;
        let left = report.findings.iter().filter(|finding| finding.one_off || finding.locked).count();
        if left > 0 {
            output::say(format!("left out {left} that are locked, or about one apply; waive those with an expiry"))?;
        }
        if configured.as_ref() != Some(&file) {
            let file = shell_word(&file.to_string_lossy());
            output::say(format!("use it with `--baseline {file}`, or with `baseline` in poolguard.toml"))?;
        }
        Ok(Status::Passed)
    }
}
