//! The order and the grouping that the reports for people share.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::model::{Count, Finding, Impact, Report, Severity};

pub struct Outline<'a> {
    /// The pools that change, worst first.
    pub rows: Vec<Row<'a>>,
    /// Every finding once. Those of `rows` come first, in that order.
    pub sections: Vec<Section<'a>>,
}

pub struct Row<'a> {
    pub impact: &'a Impact,
    /// Its short name, with as much more as tells it from the other rows.
    pub label: String,
    pub worst: Option<Severity>,
}

/// The findings on one pool or other resource, or one note that several share.
pub struct Section<'a> {
    pub title: String,
    /// Worst first.
    pub entries: Vec<Entry<'a>>,
}

pub enum Entry<'a> {
    /// A finding, and those that its help removes too.
    Cause(&'a Finding, Vec<&'a Finding>),
    /// Two or more notes with one message, in groups that have the same help.
    Equal(Vec<Vec<Named<'a>>>),
}

/// A finding with the label of its row, or else its address.
pub struct Named<'a> {
    pub name: String,
    pub finding: &'a Finding,
}

impl<'a> Outline<'a> {
    pub fn new(report: &'a Report) -> Self {
        let rows = rows(report);
        let sections = sections(&report.findings, &rows);
        Self { rows, sections }
    }

    pub fn put_worst_first(&mut self) {
        self.sections.sort_by_cached_key(|section| Reverse(section.entries[0].severity()));
    }
}

impl<'a> Entry<'a> {
    pub fn first(&self) -> &'a Finding {
        match self {
            Self::Cause(cause, _) => cause,
            Self::Equal(groups) => groups[0][0].finding,
        }
    }

    pub fn findings(&self) -> Vec<&'a Finding> {
        match self {
            Self::Cause(cause, consequences) => [&[*cause], &consequences[..]].concat(),
            Self::Equal(groups) => groups.iter().flatten().map(|named| named.finding).collect(),
        }
    }

    pub fn severity(&self) -> Severity {
        match self {
            Self::Cause(cause, rest) => rest.iter().map(|finding| finding.severity).fold(cause.severity, Ord::max),
            Self::Equal(_) => Severity::Note,
        }
    }
}

/// Groups the items that have one key, in the order in which the keys first come.
pub fn group_by<T, K: std::hash::Hash + Eq>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let (mut positions, mut groups) = (FxHashMap::default(), Vec::new());
    for item in items {
        let at = *positions.entry(key(&item)).or_insert(groups.len());
        if at == groups.len() {
            groups.push(Vec::new());
        }
        groups[at].push(item);
    }
    groups
}

fn rows(report: &Report) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    for impact in &report.impact.pools {
        let worst = impact.findings.iter().map(|at| report.findings[*at].severity).max();
        rows.push(Row { impact, label: impact.name.clone(), worst });
    }
    tell_apart(&mut rows, |impact| impact.cluster.as_deref());
    tell_apart(&mut rows, |impact| Some(&impact.input));
    tell_apart(&mut rows, |impact| Some(&impact.address));
    let known = |count| if let Count::Known(nodes) = count { u64::from(nodes) } else { 0 };
    rows.sort_by_key(|Row { impact, worst, .. }| {
        // A note says too little to put a harmless edit above a deletion.
        let alarm = worst.filter(|worst| *worst > Severity::Note);
        (Reverse(alarm), impact.kind, Reverse(known(impact.removed) + known(impact.recycled)))
    });
    rows
}

/// Adds `detail` to the labels that are equal, where it differs among them.
fn tell_apart(rows: &mut [Row], detail: fn(&Impact) -> Option<&str>) {
    for namesakes in group_by(rows, |row| row.label.clone()) {
        if namesakes.iter().all(|row| detail(row.impact) == detail(namesakes[0].impact)) {
            continue;
        }
        for row in namesakes {
            if let Some(detail) = detail(row.impact) {
                row.label += &format!(" ({detail})");
            }
        }
    }
}

fn sections<'a>(findings: &'a [Finding], rows: &[Row]) -> Vec<Section<'a>> {
    let mut rows_of = vec![Vec::new(); findings.len()];
    for (at, row) in rows.iter().enumerate() {
        for finding in &row.impact.findings {
            rows_of[*finding].push(at);
        }
    }
    // A finding on several pools is on their cluster, and one that sums up others is on its whole input.
    let row_of = |at: usize| match rows_of[at][..] {
        [row] if !findings[at].is_summary => Some(row),
        _ => None,
    };
    let address_of = |at: usize| if findings[at].is_summary { "" } else { &findings[at].address };
    let name_of = |at: usize| match row_of(at) {
        Some(row) => rows[row].label.clone(),
        None if address_of(at).is_empty() => findings[at].input.clone(),
        None => findings[at].address.clone(),
    };

    let mut consequences = vec![Vec::new(); findings.len()];
    for finding in findings {
        if let Some(cause) = finding.caused_by {
            consequences[cause].push(finding);
        }
    }
    let causes = (0..findings.len()).filter(|at| findings[*at].caused_by.is_none());
    let (notes, mut single): (Vec<_>, Vec<_>) =
        causes.partition(|at| findings[*at].severity == Severity::Note && consequences[*at].is_empty());

    let mut shared = Vec::new();
    for equal in group_by(notes, |at| (&findings[*at].policy, findings[*at].id(), &findings[*at].message)) {
        if let [at] = equal[..] {
            single.push(at);
            continue;
        }
        let title = format!("{} equal notes", equal.len());
        let named = equal.into_iter().map(|at| Named { name: name_of(at), finding: &findings[at] });
        shared.push(Section { title, entries: vec![Entry::Equal(group_by(named, |named| &named.finding.help))] });
    }

    single.sort_by_key(|at| (row_of(*at).unwrap_or(rows.len()), *at));
    let mut sections = Vec::new();
    for group in group_by(single, |at| row_of(*at).ok_or((&findings[*at].input, address_of(*at)))) {
        let entry = |at: &usize| Entry::Cause(&findings[*at], std::mem::take(&mut consequences[*at]));
        let mut entries: Vec<_> = group.iter().map(entry).collect();
        entries.sort_by_cached_key(|entry| Reverse(entry.severity()));
        sections.push(Section { title: name_of(group[0]), entries });
    }
    sections.append(&mut shared);
    sections
}
