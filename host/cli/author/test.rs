//! `poolguard test`: case folders through the real sandbox, and Rego's own tests.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use poolguard::{Config, Engine, Finding, Input, Severity, Status};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::ensure_built;
use crate::options::with_environment;
use crate::output;

const EXPECTED: &str = "expected.json";
/// With no other input beside it, the folder is checked as Terraform source.
const SOURCE: &str = "main.tf";
const INPUTS: [&str; 7] =
    ["plan.json", "manifest.yaml", "manifest.yml", "manifest.json", "input.json", "input.yaml", "input.yml"];

/// Folders that hold a case's files, where it has several: today's, and their earlier version.
const NEW: &str = "new";
const OLD: &str = "old";
const BASES: [&str; 4] = ["before.yaml", "before.yml", "before.json", OLD];
const DUMPS: [&str; 6] = ["live.yaml", "live.yml", "live.json", "cluster.yaml", "cluster.yml", "cluster.json"];

#[derive(Args)]
pub struct Test {
    /// A policy, with a folder for each case under `cases`
    #[arg(default_value = ".")]
    directory: PathBuf,
    /// Write what the policy finds as each case's expectation
    #[arg(long)]
    update: bool,
    /// Run the built-in rules too, as a policy that adds a provider needs
    #[arg(long)]
    with_builtin: bool,
    /// Run the cases against the built-in policy, and load none from the directory
    #[arg(long)]
    builtin: bool,
    /// A JSON or YAML file, or a directory of them, for Rego's `data`; repeatable
    #[arg(long, short, value_name = "FILE")]
    data: Vec<PathBuf>,
    /// Show the debug lines of the policy
    #[arg(long)]
    debug: bool,
}

#[derive(Default, Deserialize, Serialize)]
struct Expectation {
    /// Such as what the case is about. An update keeps it.
    #[serde(flatten)]
    remarks: serde_json::Map<String, serde_json::Value>,
    findings: Vec<Expected>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Expected {
    rule: String,
    severity: Severity,
    address: String,
    /// Compared only where it is given.
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

impl Expected {
    fn of(finding: &Finding, with_message: bool) -> Self {
        let message = with_message.then(|| finding.message.clone());
        Self { rule: finding.rule.clone(), severity: finding.severity, address: finding.address.clone(), message }
    }

    fn line(&self, label: &str) -> String {
        let message = self.message.as_ref().map(|message| format!(": {message}")).unwrap_or_default();
        format!("  {label} {}[{}] {}{message}", self.severity, self.rule, self.address)
    }
}

impl Test {
    pub fn run(self) -> Result<Status> {
        if !self.builtin {
            ensure_built(&self.directory)?;
        }
        let engine = self.engine(Config::default())?;
        let (mut results, mut fired) = (Vec::new(), BTreeSet::new());
        for case in self.cases()? {
            let name = case.strip_prefix(&self.directory).unwrap_or(&case).display().to_string();
            let failure = self.run_case(&engine, &case, &mut fired).with_context(|| name.clone())?;
            results.push((name, failure));
        }
        results.extend(
            engine.run_policy_tests()?.into_iter().map(|test| (test.name, test.failure.map(|why| format!("  {why}")))),
        );
        ensure!(
            !results.is_empty(),
            "{} has no folder with an input under `cases`, and no Rego `test_` rule",
            self.directory.display()
        );
        for (name, failure) in &results {
            output::say(
                failure.as_ref().map_or_else(|| format!("ok    {name}"), |why| format!("FAIL  {name}\n{why}")),
            )?;
        }
        let own = engine.rules().iter().filter(|rule| rule.enabled && rule.builtin == self.builtin);
        own.filter(|rule| !fired.contains(&rule.id))
            .try_for_each(|rule| output::say(format!("note: no case fires `{}`", rule.id)))?;
        let failed = results.iter().filter(|(_, failure)| failure.is_some()).count();
        output::say(format!("{} passed, {failed} failed", results.len() - failed))?;
        Ok(if failed == 0 { Status::Passed } else { Status::Failed })
    }

    fn engine(&self, config: Config) -> Result<Engine> {
        let mut config = with_environment(config);
        config.policies.extend((!self.builtin).then(|| self.directory.to_string_lossy().into()));
        config.builtin = self.builtin || self.with_builtin;
        config.data.extend_from_slice(&self.data);
        // A library may have only tests. A case that no rule checks would prove nothing.
        config.allow_idle_rego = !self.directory.join("cases").exists();
        if config.namespaces.is_empty() {
            config.namespaces.push("*".into());
        }
        Ok(Engine::new(config)?)
    }

    fn cases(&self) -> Result<Vec<PathBuf>> {
        let root = self.directory.join("cases");
        let mut cases = Vec::new();
        if !root.exists() {
            return Ok(cases);
        }
        let is_part_of_a_case = |path: &Path| {
            (path.ends_with(NEW) || path.ends_with(OLD))
                && !path.join(EXPECTED).exists()
                && path.parent().is_some_and(|parent| parent != root && is_case(parent))
        };
        let folders = WalkDir::new(&root).sort_by_file_name().into_iter();
        for entry in folders.filter_entry(|entry| !is_part_of_a_case(entry.path())) {
            let folder = entry?.into_path();
            if is_case(&folder) {
                cases.push(folder);
            }
        }
        Ok(cases)
    }

    /// How the case's findings differ from its expectation, if they do.
    fn run_case(&self, engine: &Engine, case: &Path, fired: &mut BTreeSet<String>) -> Result<Option<String>> {
        let inputs = inputs_of(case)?;
        let own_config = Some(case.join("poolguard.toml")).filter(|file| file.exists());
        let configured = own_config.map(|file| self.engine(Config::read(file)?)).transpose()?;
        let report = configured.as_ref().unwrap_or(engine).check(inputs);
        report.debug.iter().filter(|_| self.debug).for_each(|line| output::remark("debug", line));
        if let Some(error) = report.errors.first() {
            bail!("{error}");
        }
        fired.extend(report.findings.iter().map(|finding| finding.rule.clone()));
        let file = case.join(EXPECTED);
        let mut expectation: Expectation = match fs::read(&file) {
            Ok(bytes) => serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).context(EXPECTED)?,
            Err(_) if self.update && !file.exists() => Expectation::default(),
            Err(error) => bail!("{EXPECTED}: {error}; `--update` writes it"),
        };
        let wants_notes =
            !file.exists() || expectation.findings.iter().any(|expected| expected.severity == Severity::Note);
        let found: Vec<_> =
            report.findings.iter().filter(|finding| wants_notes || finding.severity != Severity::Note).collect();
        let differences = differences(&expectation.findings, found.clone());
        if self.update && (!differences.is_empty() || !file.exists()) {
            let with_messages = expectation.findings.iter().any(|expected| expected.message.is_some());
            expectation.findings = found.iter().map(|finding| Expected::of(finding, with_messages)).collect();
            fs::write(&file, serde_json::to_string_pretty(&expectation)? + "\n").context(EXPECTED)?;
            output::say(format!("updated {}", file.display()))?;
            return Ok(None);
        }
        Ok((!differences.is_empty()).then(|| differences.join("\n")))
    }
}

fn is_case(folder: &Path) -> bool {
    let has_versions =
        [NEW, OLD].iter().all(|name| folder.join(name).is_dir() && !folder.join(name).join(EXPECTED).exists());
    has_versions || INPUTS.iter().chain([&EXPECTED]).any(|name| folder.join(name).is_file())
}

/// A case's inputs, with its earlier version and its dump.
fn inputs_of(case: &Path) -> Result<Vec<Input>> {
    let present =
        |names: &[&str]| -> Vec<_> { names.iter().map(|name| case.join(name)).filter(|path| path.exists()).collect() };
    let mut current = present(&INPUTS);
    if current.is_empty() {
        current = present(&[NEW]);
    }
    if current.is_empty() && case.join(SOURCE).is_file() {
        current.push(case.into());
    }
    ensure!(!current.is_empty(), "it has none of {}, {SOURCE}, and no folder `new`", INPUTS.join(", "));
    let mut inputs: Vec<_> = current.iter().map(Input::path).collect();
    inputs.extend(present(&BASES).into_iter().map(|base| Input::path(base).base_of(&current[0])));
    inputs.extend(present(&DUMPS).into_iter().map(|dump| Input::path(dump).live()));
    Ok(inputs)
}

fn differences(expected: &[Expected], mut found: Vec<&Finding>) -> Vec<String> {
    let mut lines = Vec::new();
    // Those with a message go first, so that one without does not take their finding.
    let (exact, loose): (Vec<_>, Vec<_>) = expected.iter().partition(|expected| expected.message.is_some());
    for expected in exact.into_iter().chain(loose) {
        match found.iter().position(|finding| Expected::of(finding, expected.message.is_some()) == *expected) {
            Some(at) => _ = found.remove(at),
            None => lines.push(expected.line("- missing   ")),
        }
    }
    lines.extend(found.iter().map(|finding| Expected::of(finding, true).line("+ unexpected")));
    lines
}
