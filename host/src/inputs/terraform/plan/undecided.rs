//! Says once, not once for each pool, what only a plan's source can settle.

use crate::model::{Finding, plural};

/// How many undecided checks the note names.
const LISTED: usize = 5;
const HELP: &str =
    "Plan JSON has no `lifecycle` blocks. Give the root module, after `terraform init` if it has remote modules.";

pub fn with_no_source(undecided: &[Finding]) -> Option<Finding> {
    sum_up(undecided, "the plan's source is not at hand")
}

pub fn with_other_source(undecided: &[Finding]) -> Option<Finding> {
    sum_up(undecided, "the source at hand is not the one that was planned")
}

fn sum_up(undecided: &[Finding], why: &str) -> Option<Finding> {
    let first = undecided.first()?;
    let mut checks: Vec<_> = undecided.iter().map(|found| format!("{} on {}", found.rule, found.address)).collect();
    checks.dedup();
    let count = plural(checks.len(), "check");
    if checks.len() > LISTED {
        checks.splice(LISTED.., [format!("and {} more", checks.len() - LISTED)]);
    }
    Some(Finding {
        message: format!("{count} could not be decided, since {why}; `--source DIR` settles it"),
        help: format!("{HELP}\nUndecided: {}", checks.join(", ")),
        is_summary: true,
        ..first.clone()
    })
}
