//! `poolguard fix`.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::Args;
use poolguard::{FileChange, Finding, Fixes, Status};

use crate::options::{EngineOptions, InputOptions, judging_engine};
use crate::output;

#[derive(Args)]
pub struct Fix {
    #[command(flatten)]
    inputs: InputOptions,
    /// Print the edits as a patch, and change no file
    #[arg(long)]
    diff: bool,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Fix {
    pub fn run(self) -> Result<Status> {
        let fixes = judging_engine(self.engine.config()?)?.fix(self.inputs.inputs()?);
        let mut outcome = Outcome::default();
        for change in &fixes.changes {
            if self.diff {
                print_patch(change)?;
            } else if let Err(error) = change.write() {
                output::error(format!("{error}; the file is unchanged"));
                outcome.unwritten.extend(&change.findings);
                continue;
            } else {
                output::remark("wrote", change.path.display());
            }
            outcome.files += 1;
            outcome.fixed.extend(&change.findings);
        }
        // A finding may have edits in two files.
        outcome.fixed.retain(|finding| !outcome.unwritten.contains(finding));
        self.list_findings(&fixes, &outcome);
        output::gaps(&fixes.report);
        self.summarize(&fixes, &outcome);
        let is_complete = fixes.report.errors.is_empty() && outcome.files == fixes.changes.len();
        Ok(if is_complete { Status::Passed } else { Status::Incomplete })
    }

    fn list_findings(&self, fixes: &Fixes, outcome: &Outcome) {
        let findings = &fixes.report.findings;
        // Stacks that share a module have the same addresses.
        let mut inputs_by_address = HashMap::<_, BTreeSet<_>>::new();
        for finding in findings {
            inputs_by_address.entry(finding.address.as_str()).or_default().insert(&finding.input);
        }
        let subject = |finding: &Finding| {
            let is_shared = inputs_by_address[finding.address.as_str()].len() > 1;
            let input = if is_shared { format!(" in {}", finding.input) } else { String::new() };
            format!("{} on {}{input}", finding.rule, finding.address)
        };
        let not_fixed = |finding, reason: &str| output::remark("not fixed", format!("{}: {reason}", subject(finding)));
        for at in &outcome.fixed {
            output::remark(if self.diff { "would fix" } else { "fixed" }, subject(&findings[*at]));
        }
        for at in &outcome.unwritten {
            not_fixed(&findings[*at], "its file could not be written");
        }
        for finding in findings.iter().filter(|finding| !finding.has_fix) {
            not_fixed(finding, "it needs a decision");
        }
        for advice in &fixes.advice {
            not_fixed(&advice.finding, &advice.reason);
        }
    }

    fn summarize(&self, fixes: &Fixes, outcome: &Outcome) {
        let mut summary = format!("{} file(s)", outcome.files);
        let left = fixes.report.findings.len() - fixes.fixed.len() + outcome.unwritten.len();
        if left > 0 {
            summary += &format!("; `poolguard check` has advice on {left} finding(s)");
        }
        let is_in_source = |finding: &Finding| finding.location.as_ref().is_some_and(|at| at.file != finding.input);
        if !self.diff && fixes.fixed.len() > outcome.unwritten.len() && fixes.fixed.iter().any(is_in_source) {
            summary += "; make a new plan before you apply";
        }
        output::remark(if self.diff { "would change" } else { "changed" }, summary);
    }
}

/// What this run wrote, or would write. Findings are positions in the report.
#[derive(Default)]
struct Outcome {
    files: usize,
    fixed: BTreeSet<usize>,
    unwritten: BTreeSet<usize>,
}

fn print_patch(change: &FileChange) -> Result<()> {
    match change.try_patch() {
        Ok(patch) if io::stdout().is_terminal() => output::say(patch),
        Ok(patch) => output::stdout(|out| out.write_all(patch.as_bytes())),
        Err(why) => {
            output::remark("note", format!("{}: the edit is not shown, as {why}", change.path.display()));
            Ok(())
        }
    }
}
