//! A file of known findings. An entry has no line, so it survives edits around it.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::text::Text;
use crate::{Error, Finding, Report, Severity, files, raw_json};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    findings: Vec<Entry>,
}

#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    #[serde(flatten)]
    identity: Identity,
    severity: Severity,
}

#[derive(Clone, Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identity {
    /// Relative to the baseline file.
    input: String,
    address: String,
    rule: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    key: String,
}

impl Identity {
    fn of(finding: &Finding, input: String) -> Self {
        Self { input, address: finding.address.clone(), rule: finding.rule.clone(), key: finding.key.clone() }
    }
}

pub struct Baseline {
    pub path: PathBuf,
    /// One severity for each time that the finding was listed.
    entries: FxHashMap<Identity, Vec<Severity>>,
}

fn read(path: &Path) -> Result<Vec<Entry>, Error> {
    let fault = |message| Error::config(files::display(path), message);
    let text = Text::read(path).map_err(Error::io(path))?;
    if let Some(version) = raw_json::field(text.trim(), "version").filter(|version| *version != VERSION.to_string()) {
        return Err(fault(format!("this baseline has version {version:.9}; upgrade poolguard")));
    }
    let file: File = serde_json::from_str(&text)
        .map_err(|error| fault(format!("not a baseline: {}", raw_json::describe(&error))))?;
    Ok(file.findings)
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let mut entries = FxHashMap::<_, Vec<_>>::default();
        for entry in read(path)? {
            entries.entry(entry.identity).or_default().push(entry.severity);
        }
        Ok(Self { path: path.into(), entries })
    }

    /// Whether `finding` is listed, at its severity or above, more often than `used` has seen it.
    pub fn covers(&self, finding: &Finding, input: &str, used: &mut FxHashMap<Identity, usize>) -> bool {
        let identity = Identity::of(finding, input.into());
        let Some(severities) = self.entries.get(&identity) else { return false };
        let listed = severities.iter().filter(|severity| **severity >= finding.severity).count();
        let used = used.entry(identity).or_default();
        *used += 1;
        *used <= listed
    }

    /// How many entries for `inputs` matched nothing.
    pub fn stale(&self, was_checked: impl Fn(&str) -> bool, used: &FxHashMap<Identity, usize>) -> usize {
        self.entries.keys().filter(|identity| was_checked(&identity.input) && !used.contains_key(identity)).count()
    }
}

impl Report {
    /// Records the findings in a baseline file, and returns how many. One-off findings and those
    /// of locked rules are left out. The file's entries for inputs outside this report stay.
    pub fn write_baseline(&self, path: &Path) -> Result<usize, Error> {
        if let Some(error) = self.errors.first() {
            return Err(Error::config(
                files::display(path),
                format!("not written, since {} was not checked", error.input),
            ));
        }
        let relative = |input: &String| files::relative(Path::new(input), files::directory_of(path));
        let checked: FxHashMap<_, _> = self.inputs.iter().map(|input| (input, relative(input))).collect();
        let replaced: rustc_hash::FxHashSet<_> = checked.values().collect();
        let mut findings = if path.exists() { read(path)? } else { Vec::new() };
        findings.retain(|entry| !replaced.contains(&entry.identity.input));
        let kept = findings.len();
        for finding in self.findings.iter().filter(|finding| !finding.one_off && !finding.locked) {
            let identity = Identity::of(finding, relative(&finding.input));
            findings.push(Entry { identity, severity: finding.severity });
        }
        let added = findings.len() - kept;
        findings.sort();
        let json = serde_json::to_string_pretty(&File { version: VERSION, findings })
            .map_err(|error| Error::io(path)(error.into()))?;
        files::write_atomically(path, (json + "\n").as_bytes()).map_err(Error::io(path))?;
        Ok(added)
    }
}
