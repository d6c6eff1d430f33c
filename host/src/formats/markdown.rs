//! Markdown for a pull request comment or a step summary.
//!
//! Text from inputs and policies is always code, where no link, mention or tag takes effect.

use std::io::{self, Write};

use super::escape::{lines, printable};
use crate::model::wit::Answer;
use crate::model::{Report, plural};

fn fence(text: &str, at_least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}

fn code(text: &str) -> String {
    let (text, fence) = (printable(text), fence(text, 1));
    let space = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{space}{text}{space}{fence}")
}

fn cell(text: &str) -> String {
    // Some renderers take `\\|` for an escaped backslash and the end of the cell.
    code(text).replace(r"\|", r"\ |").replace('|', r"\|")
}

fn block(text: &str) -> String {
    format!("{0}text\n{1}\n{0}", fence(text, 3), lines(text))
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "### poolguard\n")?;
    let mut changing = report.pools.iter().filter(|pool| pool.changes() == Answer::Yes).peekable();
    if changing.peek().is_some() {
        writeln!(out, "| Pool | Input | Action | Nodes, live → planned | Bounds |\n|---|---|---|---|---|")?;
        for pool in changing {
            let (label, input) = (cell(&pool.label()), cell(&pool.input));
            writeln!(
                out,
                "| {label} | {input} | {} | {} → {} | {} |",
                pool.action,
                pool.live,
                pool.planned,
                pool.bounds()
            )?;
        }
        writeln!(out)?;
    }
    let unknown = report.pools.iter().filter(|pool| pool.changes() == Answer::Unknown).count();
    let is_all_read = report.errors.is_empty() && report.unrecognised.is_empty() && report.notices.is_empty();
    if unknown > 0 {
        writeln!(out, "There is no earlier version of {} to tell changes by.\n", plural(unknown, "pool"))?;
    } else if is_all_read && report.pools.iter().all(|pool| pool.changes() == Answer::No) {
        writeln!(out, "{}\n", if report.pools.is_empty() { "No pools were found." } else { "No pool changes." })?;
    }
    for error in &report.errors {
        writeln!(out, "**Not checked:** {}\n\n{}\n", code(&error.input), block(&error.message))?;
    }
    for finding in &report.findings {
        let (rule, place) = (code(&finding.rule), code(&finding.file_and_line()));
        writeln!(out, "**{}** {rule} at {place}\n\n{}\n", finding.severity, block(&finding.in_full()))?;
    }
    for remark in report.remarks() {
        writeln!(out, "**Note:** {}\n", code(&remark.to_string()))?;
    }
    writeln!(out, "poolguard {}.", report.tally())
}
