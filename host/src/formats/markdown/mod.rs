//! Markdown for a pull request comment or a step summary.

mod findings;
mod inline;
mod page;

use std::io::{self, Write};

use inline::{cell, code, help, prose};
use page::{Limit, Page};

use super::outline::{Outline, Row};
use crate::model::wit::Answer;
use crate::model::{ImpactKind, Report, Severity, Status, plural};

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let (mut page, mut outline) = (Page::default(), Outline::new(report));
    outline.put_worst_first();
    let verdict = match report.status {
        Status::Passed => "✅ poolguard passed",
        Status::Failed => "❌ poolguard failed",
        Status::Incomplete => "❌ poolguard is incomplete",
    };
    page.say(&format!("### {verdict}: {}", report.counts()));
    write_totals(&mut page, report);

    let is_quiet = |row: &&Row| row.impact.kind == ImpactKind::Updated && row.worst <= Some(Severity::Note);
    let (quiet, others): (Vec<_>, Vec<_>) = outline.rows.iter().partition(is_quiet);
    write_table(&mut page, &others, Limit::QUARTER);
    for error in &report.errors {
        let part = || format!("**Not checked:** {}\n\n{}\n\n", code(&error.input), help(&error.message));
        page.add(Limit::HALF, "unchecked part", part);
    }
    write_remarks(&mut page, report);
    findings::write(&mut page, report, &outline.sections);
    page.folded(&format!("{} edited in place", plural(quiet.len(), "pool")), |page| {
        write_table(page, &quiet, Limit::WHOLE);
    });
    page.folded("Addresses and bounds", |page| write_addresses(page, report, &outline.rows));
    writeln!(out, "{}poolguard {}.", page.finish(), report.tally())
}

fn write_totals(page: &mut Page, report: &Report) {
    let mut sentences = report.totals();
    if !report.impact.pools.is_empty() {
        sentences[0] = format!("**{}**", sentences[0]);
    }
    let is_all_read = report.errors.is_empty() && report.unrecognised.is_empty() && report.notices.is_empty();
    if !sentences.is_empty() {
        page.say(&sentences.join(" "));
    } else if is_all_read && report.pools.iter().all(|pool| pool.changes() == Answer::No) {
        page.say(if report.pools.is_empty() { "No pools were found." } else { "No pool changes." });
    }
}

fn write_table(page: &mut Page, rows: &[&Row], limit: Limit) {
    // Spaces that do not break keep the column as wide as a bar and its counts.
    let nodes = "Nodes before → lowest → after".replace(' ', "\u{a0}");
    page.within(&format!("| Pool | {nodes} | What happens | Why |\n|---|---|---|---|\n"), "\n", |page| {
        for row in rows {
            page.add(limit, "changing pool", || describe(row));
        }
    });
}

fn describe(Row { impact, label, worst }: &Row) -> String {
    let icon = worst.filter(|worst| *worst > Severity::Note).map(findings::icon);
    let pool = icon.map_or(String::new(), |icon| format!("{icon}\u{a0}")) + &code(label);
    let nodes = impact.bar_and_counts().map_or("unknown".into(), |(bar, counts)| format!("`{bar}` {counts}"));
    table_row(&[pool, nodes, prose(&impact.what_happens()), prose(impact.cause.as_deref().unwrap_or_default())])
}

/// These come before the findings, as they may say that a part of the change was not seen.
fn write_remarks(page: &mut Page, report: &Report) {
    for remark in report.remarks() {
        page.add(Limit::HALF, "remark", || {
            format!("**Note:** {}: {}\n\n", code(&remark.input), prose(&remark.message))
        });
    }
}

fn write_addresses(page: &mut Page, report: &Report, rows: &[Row]) {
    page.within("| Pool | Address | Input | Bounds |\n|---|---|---|---|\n", "\n", |page| {
        for Row { impact, label, .. } in rows {
            page.add(Limit::WHOLE, "address row", || {
                table_row(&[
                    code(label),
                    code(&impact.address),
                    code(&impact.input),
                    report.pools[impact.pool].bounds(),
                ])
            });
        }
    });
}

fn table_row(cells: &[String; 4]) -> String {
    format!("| {} |\n", cells.each_ref().map(|markdown| cell(markdown)).join(" | "))
}
