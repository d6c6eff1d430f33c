//! `poolguard fix`.

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::Args;
use poolguard::{FileChange, Finding, Status};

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
        for change in &fixes.changes {
            if self.diff { print_patch(change)? } else { change.write()? }
        }
        let verb = if self.diff { "would fix" } else { "fixed" };
        let subject = |finding: &Finding| format!("{} on {}", finding.rule, finding.address);
        for finding in fixes.fixed.iter().filter(|_| !fixes.changes.is_empty()) {
            output::remark(verb, subject(finding));
        }
        let without_edit = fixes.report.findings.iter().filter(|finding| !finding.has_fix);
        let without_edit = without_edit.map(|finding| (finding, "it needs a decision"));
        let held_back = fixes.advice.iter().map(|advice| (&advice.finding, advice.reason.as_str()));
        for (finding, reason) in without_edit.chain(held_back) {
            output::remark("not fixed", format!("{}: {reason}", subject(finding)));
        }
        output::gaps(&fixes.report);
        let left = fixes.report.findings.len() - fixes.fixed.len();
        let rest =
            if left == 0 { String::new() } else { format!("; `poolguard check` has advice on {left} finding(s)") };
        let is_stale =
            fixes.fixed.iter().any(|finding| finding.location.as_ref().is_some_and(|at| at.file != finding.input));
        let next = if is_stale && !self.diff { "; make a new plan before you apply" } else { "" };
        output::remark(
            if self.diff { "would change" } else { "changed" },
            format!("{} file(s){rest}{next}", fixes.changes.len()),
        );
        Ok(if fixes.report.errors.is_empty() { Status::Passed } else { Status::Incomplete })
    }
}

fn print_patch(change: &FileChange) -> Result<()> {
    let Some(patch) = change.patch() else {
        output::remark(
            "note",
            format!("{}: the edit is not shown, as its lines may hold secrets", change.path.display()),
        );
        return Ok(());
    };
    if io::stdout().is_terminal() { output::say(patch) } else { output::stdout(|out| out.write_all(patch.as_bytes())) }
}
