//! The findings, pool by pool.

use super::inline::{code, help, html_code, prose};
use super::page::{Limit, Page};
use crate::formats::outline::{Entry, Named, Section, group_by};
use crate::model::{Finding, Report, Severity, plural};

/// The most items in one list.
const LISTED: usize = 20;
/// In bytes. Longer help is left out whole, since half a command must not be pasted.
const MAX_HELP: usize = 8000;

pub fn icon(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "❌",
        Severity::Warning => "⚠️",
        Severity::Note => "ℹ️",
    }
}

/// Notes are folded away, unless they fail the check.
pub fn write(page: &mut Page, report: &Report, sections: &[Section]) {
    let is_open = |entry: &Entry| entry.severity() > Severity::Note || report.is_failed_by(entry.first());
    write_sections(page, sections, &is_open);
    let entries = sections.iter().flat_map(|section| &section.entries);
    let notes: Vec<_> = entries.filter(|entry| !is_open(entry)).flat_map(Entry::findings).collect();
    let by_rule = group_by(&notes, |note| note.id());
    let summary = format!("{}: {}", plural(notes.len(), "note"), list(&by_rule, |notes| html_code(notes[0].id())));
    page.folded(&summary, |page| write_sections(page, sections, &|entry| !is_open(entry)));
}

fn write_sections(page: &mut Page, sections: &[Section], is_wanted: &dyn Fn(&Entry) -> bool) {
    for section in sections.iter().filter(|section| section.entries.iter().any(is_wanted)) {
        let title = if let [Entry::Equal(_)] = section.entries[..] { prose } else { code };
        page.within(&format!("#### {}\n\n", title(&section.title)), "", |page| {
            for entry in section.entries.iter().filter(|entry| is_wanted(entry)) {
                if !page.offer(Limit::WHOLE, || describe(entry)) {
                    entry.findings().iter().for_each(|finding| page.leave_out(noun(finding.severity)));
                }
            }
        });
    }
}

fn noun(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

fn describe(entry: &Entry) -> String {
    let mut paragraphs = Vec::new();
    match entry {
        Entry::Cause(cause, consequences) => {
            paragraphs.push(format!("{}  \n{}", headline(cause), origin(cause)));
            paragraphs.push(advice(cause));
            if !consequences.is_empty() {
                paragraphs.push("That removes its consequences too:".into());
                paragraphs.push(shortened(consequences, |finding| consequence(finding, cause), "- ").join("\n"));
            }
        }
        Entry::Equal(groups) => {
            paragraphs.push(format!("{}  \n<sub>{}</sub>", headline(entry.first()), rule(entry.first())));
            paragraphs.extend(shortened(groups, |group| with_one_help(group), ""));
        }
    }
    paragraphs.iter().filter(|text| !text.is_empty()).map(|text| format!("{}\n\n", text.trim_end())).collect()
}

fn consequence(finding: &Finding, cause: &Finding) -> String {
    let mut origin = rule(finding);
    if finding.address != cause.address {
        origin += &format!(" on {}", code(&finding.address));
    }
    format!("- {}  \n  <sub>{origin} at {}</sub>", headline(finding), code(&finding.file_and_line()))
}

fn with_one_help(notes: &[Named]) -> String {
    let places = group_by(notes, |note| note.finding.file_and_line());
    let item = |notes: &Vec<&Named>| {
        format!("- {} at {}", list(notes, |note| code(&note.name)), code(&notes[0].finding.file_and_line()))
    };
    format!("{}\n\n{}", shortened(&places, item, "- ").join("\n"), advice(notes[0].finding))
}

fn headline(finding: &Finding) -> String {
    format!("{} **{}:** {}", icon(finding.severity), finding.severity, prose(&finding.message))
}

fn rule(finding: &Finding) -> String {
    code(finding.id()) + &finding.credit().map_or(String::new(), |credit| format!(" {}", prose(&credit)))
}

/// The rule, and what a waiver needs to name the finding.
fn origin(finding: &Finding) -> String {
    let mut origin = rule(finding);
    if !finding.address.is_empty() {
        origin += &format!(" on {}", code(&finding.address));
    }
    origin += &format!(" at {}", code(&finding.file_and_line()));
    if finding.location.as_ref().is_some_and(|location| location.file != finding.input) {
        origin += &format!(", in {}", code(&finding.input));
    }
    format!("<sub>{origin}</sub>")
}

fn advice(finding: &Finding) -> String {
    if finding.help.len() > MAX_HELP {
        return "Its help is too long for a comment. `--format text` has it.".into();
    }
    help(&finding.help)
}

/// The first items, and then one that counts the others and starts with `lead`.
fn shortened<T>(items: &[T], show: impl Fn(&T) -> String, lead: &str) -> Vec<String> {
    let mut shown: Vec<_> = items.iter().take(LISTED).map(show).collect();
    if items.len() > LISTED {
        shown.push(format!("{lead}and {} more", items.len() - LISTED));
    }
    shown
}

fn list<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    shortened(items, show, "").join(", ")
}
