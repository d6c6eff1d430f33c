//! The formats that a report is written in, and what they share.

mod atlantis;
pub mod escape;
mod github;
mod gitlab;
mod impact;
mod junit;
mod markdown;
mod outline;
mod pool;
mod sarif;
mod text;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::model::{Finding, Message, Report, Summary, files, plural};

/// A way to write a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// For a terminal.
    Text,
    /// For programs.
    Json,
    /// SARIF 2.1.0.
    Sarif,
    /// GitHub Actions annotations.
    Github,
    /// GitLab Code Quality.
    Gitlab,
    /// JUnit XML.
    Junit,
    /// For a pull request comment or a step summary.
    Markdown,
    /// For Atlantis's policy check.
    Atlantis,
}

/// How a report is written.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Style {
    /// Whether text has ANSI colours.
    pub color: bool,
    /// Whether text only counts what could not be checked, as the caller shows it elsewhere.
    pub omit_errors: bool,
    /// The repository's root. SARIF, GitHub and GitLab paths are made relative to it.
    pub root: Option<PathBuf>,
}

impl std::str::FromStr for Format {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(serde::de::value::StrDeserializer::new(name))
    }
}

impl Report {
    /// Writes the report. `out` should be buffered.
    pub fn write(&self, format: Format, style: &Style, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Text => text::write(self, style, out),
            Format::Json => write_json(self, out),
            Format::Sarif => sarif::write(self, style, out),
            Format::Github => github::write(self, style, out),
            Format::Gitlab => gitlab::write(self, style, out),
            Format::Junit => junit::write(self, out),
            Format::Markdown => markdown::write(self, out),
            Format::Atlantis => atlantis::write(self, out),
        }
    }

    /// The JSON Schema of `--format json`.
    pub fn schema() -> serde_json::Value {
        let settings = schemars::generate::SchemaSettings::default().for_serialize();
        settings.into_generator().into_root_schema_for::<Self>().into()
    }

    /// The closing line, such as "checked 1 input with 2 pools: 1 error".
    fn tally(&self) -> String {
        let Summary { inputs, pools, .. } = self.summary;
        let pools = if pools == 0 { "no pools".into() } else { plural(pools, "pool") };
        format!("checked {} with {pools}: {}", plural(inputs, "input"), self.counts())
    }

    /// Such as "1 error, 2 waived".
    fn counts(&self) -> String {
        let Summary { errors, warnings, notes, waived, .. } = self.summary;
        let counts = [(errors, "error"), (warnings, "warning"), (notes, "note")];
        let mut parts: Vec<_> =
            counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| plural(count, noun)).collect();
        if parts.is_empty() {
            parts.push("no findings".into());
        }
        let others = [(waived, "waived"), (self.skipped.len(), "skipped"), (self.errors.len(), "could not be checked")];
        parts.extend(others.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")));
        parts.join(", ")
    }

    fn remarks(&self) -> impl Iterator<Item = &Message> {
        self.notices.iter().chain(&self.skipped)
    }

    /// For each finding, a hash that survives moved lines and that no other finding has.
    fn fingerprints(&self, style: &Style) -> impl Iterator<Item = (&Finding, String)> {
        let mut seen = rustc_hash::FxHashMap::<_, u32>::default();
        self.findings.iter().map(move |finding| {
            let identity =
                [&finding.policy, &finding.rule, &style.path(&finding.input), &finding.address, &finding.key]
                    .map(String::as_str)
                    .join("\0");
            let repeat = seen.entry(identity.clone()).and_modify(|repeat| *repeat += 1).or_default();
            (finding, hex::encode(&Sha256::digest(format!("{identity}\0{repeat}"))[..16]))
        })
    }
}

fn write_json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", escape::json(&serde_json::to_string_pretty(value)?))
}

impl Style {
    fn path(&self, file: &str) -> String {
        self.root.as_ref().map_or_else(|| file.into(), |root| files::relative(Path::new(file), root))
    }

    /// The file, line and column for tools that need some. A finding with none stands on its input.
    fn place(&self, finding: &Finding) -> (String, usize, usize) {
        match &finding.location {
            Some(location) => (self.path(&location.file), location.line, location.column),
            None => (self.path(&finding.input), 1, 1),
        }
    }
}

impl Finding {
    /// The id that people are shown. Programs keep the rule, by which they know a finding again.
    fn id(&self) -> &str {
        if self.is_summary { "undecided" } else { &self.rule }
    }

    /// Where the rule comes from, unless it is built in.
    fn credit(&self) -> Option<String> {
        let from_bundle = self.bundle.as_ref().map(|bundle| format!("from bundle {bundle}"));
        from_bundle.or_else(|| (!self.is_builtin).then(|| format!("from policy {}", self.policy)))
    }

    /// The headline, the help and the credit, as paragraphs.
    fn in_full(&self) -> String {
        let paragraphs = [self.headline(), self.help.clone(), self.credit().unwrap_or_default()];
        paragraphs.into_iter().filter(|paragraph| !paragraph.is_empty()).collect::<Vec<_>>().join("\n\n")
    }

    fn file_and_line(&self) -> String {
        self.location
            .as_ref()
            .map_or_else(|| self.input.clone(), |location| format!("{}:{}", location.file, location.line))
    }
}
