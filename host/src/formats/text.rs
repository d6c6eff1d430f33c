//! The report for a terminal.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Message, Origin, Renderer, Snippet};

use super::Style;
use super::escape::{lines, printable};
use super::outline::{Entry, Named, Outline, Row, group_by};
use crate::model::{Finding, Report, Severity, Status};

/// A quote from further right, as in minified JSON, is given without its line.
const MAX_INDENT: usize = 80;
/// A longer name pushes only its own row to the right.
const MAX_NAME_WIDTH: usize = 40;

pub fn write(report: &Report, style: &Style, out: &mut dyn Write) -> io::Result<()> {
    let renderer = if style.color { Renderer::styled() } else { Renderer::plain() }.term_width(usize::MAX >> 8);
    let mut outline = Outline::new(report);
    // With no change to sum up, findings come in the order of the files, as a compiler's do.
    let has_changes = !outline.rows.is_empty();
    if has_changes {
        outline.put_worst_first();
        write_verdict(report, style, out)?;
        write_table(&outline.rows, style, out)?;
    }
    for section in &outline.sections {
        if has_changes && outline.sections.len() > 1 {
            writeln!(out, "{}\n", bold(&format!("── {} ──", printable(&section.title)), style))?;
        }
        for entry in &section.entries {
            write_entry(entry, &renderer, out)?;
        }
    }
    let errors = report.errors.iter().filter(|_| !style.omit_errors).map(|error| (Level::ERROR, error));
    let notices = report.notices.iter().map(|notice| (Level::NOTE, notice));
    let skipped = report.skipped.iter().map(|skipped| (Level::NOTE.with_name("skipped"), skipped));
    for (level, message) in notices.chain(skipped).chain(errors) {
        let title = format!("{}: {}", printable(&message.input), lines(&message.message));
        writeln!(out, "{}", renderer.render(&[Group::with_title(level.secondary_title(title))]))?;
    }
    let fixable = report.findings.iter().filter(|finding| finding.has_fix && finding.is_editable).count();
    // `fix` leaves source alone while an input that may share it is unchecked.
    let hint = if fixable > 0 && report.errors.is_empty() {
        format!("; `poolguard fix` may fix {fixable}")
    } else {
        String::new()
    };
    writeln!(out, "{}{hint}", report.tally())
}

fn bold(text: &str, style: &Style) -> String {
    if style.color { format!("\u{1b}[1m{text}\u{1b}[0m") } else { text.into() }
}

fn write_verdict(report: &Report, style: &Style, out: &mut dyn Write) -> io::Result<()> {
    let verdict = match report.status {
        Status::Passed => "Passed",
        Status::Failed => "Failed",
        Status::Incomplete => "Incomplete",
    };
    let verdict = bold(&format!("{verdict}: {}.", report.counts()), style);
    writeln!(out, "{verdict} {}\n", report.totals().join("\n"))
}

fn write_table(rows: &[Row], style: &Style, out: &mut dyn Write) -> io::Result<()> {
    let mut table = vec![["POOL", "BEFORE → LOWEST → AFTER", "WHAT HAPPENS, AND WHY"].map(String::from)];
    for Row { impact, label, .. } in rows {
        let why = impact.cause.as_ref().map_or(String::new(), |cause| format!(": {cause}"));
        let nodes = impact.bar_and_counts().map_or("unknown".into(), |(bar, counts)| format!("{bar}  {counts}"));
        table.push([printable(label), nodes, printable(&(impact.what_happens() + &why))]);
    }
    let width = |column: usize| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let (name_width, nodes_width) = (width(0).min(MAX_NAME_WIDTH), width(1));
    for (at, [name, nodes, what]) in table.iter().enumerate() {
        let line = format!("  {name:name_width$}  {nodes:nodes_width$}  {what}");
        writeln!(out, "{}", if at == 0 { bold(&line, style) } else { line })?;
    }
    writeln!(out)
}

fn write_entry(entry: &Entry, renderer: &Renderer, out: &mut dyn Write) -> io::Result<()> {
    let (cause, consequences) = match entry {
        Entry::Cause(cause, consequences) => (cause, consequences),
        Entry::Equal(groups) => return write_unquoted(&equal_notes(groups), renderer, out),
    };
    let group = quoted(cause).elements(help(cause));
    writeln!(out, "{}\n", renderer.render(&[group]))?;
    for finding in consequences {
        let remedy = format!("the help of `{}` above removes this too", printable(&cause.rule));
        let notes = [note("at", subject(finding)), credit(finding), note("consequence", remedy)];
        let group = title(finding).element(origin(finding)).elements(notes.into_iter().flatten());
        write_unquoted(&[group], renderer, out)?;
    }
    Ok(())
}

/// With no quote there is no margin, but scripts look for the space before `-->`.
fn write_unquoted(groups: &[Group], renderer: &Renderer, out: &mut dyn Write) -> io::Result<()> {
    let rendered: Vec<_> = groups.chunks(1).map(|group| renderer.render(group)).collect();
    writeln!(out, "{}\n", rendered.join("\n").replace('\n', "\n "))
}

/// One title, and then each place once.
fn equal_notes(with_one_help: &[Vec<Named>]) -> Vec<Group<'static>> {
    let mut groups = Vec::new();
    for notes in with_one_help {
        let first = notes[0].finding;
        let places = group_by(notes, |note| note.finding.file_and_line());
        for (at, place) in places.iter().enumerate() {
            let start = if groups.is_empty() { title(first) } else { Group::with_level(Level::NOTE) };
            let mut group = start.element(origin(place[0].finding));
            if at + 1 == places.len() {
                let names: Vec<_> = places.iter().flatten().map(|note| printable(&note.name)).collect();
                group =
                    group.elements([note("at", names.join(", ")), credit(first), help(first)].into_iter().flatten());
            }
            groups.push(group);
        }
    }
    groups
}

fn title(finding: &Finding) -> Group<'static> {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    Group::with_title(level.primary_title(printable(&finding.message)).id(printable(finding.id())))
}

fn origin(finding: &Finding) -> Origin<'static> {
    match &finding.location {
        Some(location) => Origin::path(printable(&location.file)).line(location.line).char_column(location.column),
        None => Origin::path(printable(&finding.input)),
    }
}

/// The address, and the input if that is not the file which is shown.
fn subject(finding: &Finding) -> String {
    let mut subject = printable(&finding.address);
    if finding.location.as_ref().is_some_and(|location| location.file != finding.input) {
        subject += &format!(", in {}", printable(&finding.input));
    }
    subject
}

/// A finding up to its help, with the text that it points at.
fn quoted(finding: &Finding) -> Group<'static> {
    let quote = finding.location.as_ref().and_then(|location| location.quote.as_deref()).map(lines);
    if let (Some(location), Some(quote)) = (&finding.location, &quote)
        && location.column - 1 <= MAX_INDENT
    {
        let indent = location.column - 1;
        let underline = AnnotationKind::Primary.span(indent..indent + quote.len()).label(subject(finding));
        let snippet = Snippet::source(format!("{:indent$}{quote}", "")).line_start(location.line);
        let snippet = snippet.annotation(underline).path(printable(&location.file));
        return title(finding).element(snippet).elements(credit(finding));
    }
    let notes = [note("found", quote.unwrap_or_default()), note("at", subject(finding)), credit(finding)];
    title(finding).element(origin(finding)).elements(notes.into_iter().flatten())
}

fn note(name: &'static str, text: String) -> Option<Message<'static>> {
    (!text.is_empty()).then(|| Level::NOTE.with_name(name).message(text))
}

fn credit(finding: &Finding) -> Option<Message<'static>> {
    note("note", printable(&finding.credit()?))
}

fn help(finding: &Finding) -> Option<Message<'static>> {
    (!finding.help.is_empty()).then(|| Level::HELP.message(lines(&finding.help)))
}
