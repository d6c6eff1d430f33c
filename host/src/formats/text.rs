//! The report for a terminal.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::Style;
use super::escape::{lines, printable};
use crate::model::{Finding, Report, Severity};

/// A quote from further right, as in minified JSON, is given without its line.
const MAX_INDENT: usize = 80;

pub fn write(report: &Report, style: &Style, out: &mut dyn Write) -> io::Result<()> {
    let renderer = if style.color { Renderer::styled() } else { Renderer::plain() }.term_width(usize::MAX >> 8);
    for finding in &report.findings {
        writeln!(out, "{}\n", renderer.render(&[group(finding)]))?;
    }
    let errors = report.errors.iter().filter(|_| !style.omit_errors).map(|error| (Level::ERROR, error));
    let notices = report.notices.iter().map(|notice| (Level::NOTE, notice));
    let skipped = report.skipped.iter().map(|skipped| (Level::NOTE.with_name("skipped"), skipped));
    for (level, message) in notices.chain(skipped).chain(errors) {
        let title = format!("{}: {}", printable(&message.input), lines(&message.message));
        writeln!(out, "{}", renderer.render(&[Group::with_title(level.secondary_title(title))]))?;
    }
    let fixable = report.findings.iter().filter(|finding| finding.has_fix && finding.location.is_some()).count();
    let hint = if fixable > 0 { format!("; `poolguard fix` may fix {fixable}") } else { String::new() };
    writeln!(out, "{}{hint}", report.tally())
}

fn group(finding: &Finding) -> Group<'static> {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let mut group = Group::with_title(level.primary_title(printable(&finding.message)).id(printable(&finding.rule)));
    let mut subject = printable(&finding.address);
    let Some(location) = &finding.location else {
        return with_notes(group.element(Origin::path(printable(&finding.input))), finding, subject);
    };
    if location.file != finding.input {
        subject += &format!(", in {}", printable(&finding.input));
    }
    let file = printable(&location.file);
    let (indent, quote) = (location.column - 1, location.quote.as_deref().map(lines));
    if let Some(quote) = quote.as_ref().filter(|_| indent <= MAX_INDENT) {
        let underline = AnnotationKind::Primary.span(indent..indent + quote.len()).label(std::mem::take(&mut subject));
        let snippet = Snippet::source(format!("{:indent$}{quote}", "")).line_start(location.line);
        group = group.element(snippet.annotation(underline).path(file));
    } else {
        let origin = Origin::path(file).line(location.line).char_column(location.column);
        group = group.element(origin).elements(quote.map(|quote| Level::NOTE.with_name("found").message(quote)));
    }
    with_notes(group, finding, subject)
}

fn with_notes(group: Group<'static>, finding: &Finding, subject: String) -> Group<'static> {
    let credit = printable(&finding.credit().unwrap_or_default());
    let notes = [(Level::NOTE.with_name("at"), subject), (Level::NOTE, credit), (Level::HELP, lines(&finding.help))];
    group.elements(notes.into_iter().filter(|(_, text)| !text.is_empty()).map(|(level, text)| level.message(text)))
}
