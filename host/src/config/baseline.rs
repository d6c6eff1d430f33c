//! The file of known findings.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::inputs::text::raw_json::{self, JsonError};
use crate::inputs::text::{Text, disk};
use crate::model::waiver::{Baseline, KnownFinding};
use crate::model::{Error, Finding, Report, Severity, files};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    findings: Vec<Entry>,
}

#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    #[serde(flatten)]
    finding: KnownFinding,
    severity: Severity,
}

fn entries(path: &Path) -> Result<Vec<Entry>, Error> {
    let fault = |message| Error::config(files::display(path), message);
    let text = Text::read(path).map_err(Error::io(path))?;
    let version = raw_json::field(text.trim(), "version").and_then(|version| version.parse::<u32>().ok());
    if let Some(version) = version.filter(|version| *version != VERSION) {
        return Err(fault(format!("this baseline has version {version}; upgrade poolguard")));
    }
    match serde_json::from_str::<File>(&text) {
        Ok(file) => Ok(file.findings),
        Err(error) => Err(fault(format!("not a baseline: {}", JsonError::from(error)))),
    }
}

pub fn read(path: &Path) -> Result<Baseline, Error> {
    let mut findings = FxHashMap::<_, Vec<_>>::default();
    for entry in entries(path)? {
        findings.entry(entry.finding).or_default().push(entry.severity);
    }
    Ok(Baseline { path: path.into(), findings })
}

impl Report {
    /// Records the findings in a baseline file, and returns how many. One-off findings and those
    /// of locked rules are left out. The file's entries for inputs outside this report stay.
    pub fn write_baseline(&self, path: &Path) -> Result<usize, Error> {
        let refuse = |why| Err(Error::config(files::display(path), format!("not written, since {why}")));
        let has_locks = self.rules.iter().any(|rule| rule.locked);
        if let Some(error) = self.errors.iter().find(|error| error.rule.is_none() || has_locks) {
            return refuse(format!("{} was not checked", error.input));
        }
        if let Some(input) = self.unnamed.first() {
            return refuse(format!("{input} would stand for any piped input; name standard input with `--stdin-name`"));
        }
        let standing = self.findings.iter().filter(|finding| !finding.is_summary).chain(&self.reworded);
        let recorded: Vec<&Finding> = standing.filter(|finding| !finding.one_off && !finding.locked).collect();
        let relative = |input: &String| files::relative(Path::new(input), files::directory_of(path));
        let in_run = self.inputs.iter().chain(self.errors.iter().map(|error| &error.input));
        let replaced: FxHashSet<_> = in_run.map(relative).collect();
        let mut findings = if path.exists() { entries(path)? } else { Vec::new() };
        findings.retain(|entry| !replaced.contains(&entry.finding.input));
        for finding in &recorded {
            findings.push(Entry {
                finding: KnownFinding::of(finding, relative(&finding.input)),
                severity: finding.severity,
            });
        }
        findings.sort();
        let json = serde_json::to_string_pretty(&File { version: VERSION, findings })
            .map_err(|error| Error::io(path)(error.into()))?;
        disk::write_atomically(path, (json + "\n").as_bytes()).map_err(Error::io(path))?;
        Ok(recorded.len())
    }
}
