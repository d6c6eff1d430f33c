//! `poolguard rules` and `poolguard explain`.

use anyhow::Result;
use clap::{Args, ValueEnum};
use poolguard::{Engine, Rule};
use serde_json::json;

use crate::options::EngineOptions;
use crate::output;

/// This id is in reports, but belongs to no rule.
const UNDECIDED: &str = "undecided

One note for all the checks of a plan that only its source could decide. (note)

Give the source with `--source DIR`. To waive or turn off one of the checks, name its own rule, which the note lists.";

#[derive(Args)]
pub struct Rules {
    /// Markdown and JSON also hold each rule's documentation, and the providers
    #[arg(long, short, default_value = "text")]
    format: Format,
    #[command(flatten)]
    engine: EngineOptions,
}

#[derive(Clone, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

impl Rules {
    pub fn run(self) -> Result<()> {
        let engine = self.engine.engine()?;
        match self.format {
            Format::Text => table(engine.rules().iter()),
            Format::Json => {
                output::json(&json!({"version": 1, "rules": engine.rules(), "providers": engine.providers()}))
            }
            Format::Markdown => output::say(manual(&engine)),
        }
    }
}

pub fn table<'a>(rules: impl Iterator<Item = &'a Rule>) -> Result<()> {
    let row = |rule: &Rule| {
        let source = rule.bundle.as_ref().unwrap_or(&rule.policy);
        [rule.id.clone(), standing(rule), source.clone(), rule.summary.clone()]
    };
    output::table(["RULE", "SEVERITY", "FROM", "SUMMARY"], rules.map(row))
}

fn standing(rule: &Rule) -> String {
    let level = if rule.enabled { rule.severity.to_string() } else { "off".into() };
    let marks = [(rule.one_off, ", one-off"), (rule.locked, ", locked")];
    marks.iter().filter(|(applies, _)| *applies).fold(level, |text, (_, mark)| text + mark)
}

fn section(rule: &Rule) -> String {
    format!("{}\n\n{} ({})\n\n{}", rule.id, rule.summary, standing(rule), rule.docs).trim_end().into()
}

fn manual(engine: &Engine) -> String {
    let mut page =
        "# Rules and providers\n\nThis page is the output of `poolguard rules --format markdown`.\n\n".to_owned();
    page += "| Rule | Severity | Fires when |\n|---|---|---|\n";
    for rule in engine.rules() {
        page += &format!("| [`{0}`](#{0}) | {1} | {2} |\n", rule.id, standing(rule), rule.summary);
    }
    page += "\n## Providers\n\n| Provider | Types | Behaviour |\n|---|---|---|\n";
    for provider in engine.providers() {
        page += &format!("| {} | `{}` | {} |\n", provider.name, provider.types.join("`, `"), provider.summary);
    }
    engine.rules().iter().fold(page, |page, rule| format!("{page}\n## {}\n", section(rule)))
}

#[derive(Args)]
pub struct Explain {
    /// A rule's id, as in `poolguard rules`
    rule: String,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Explain {
    pub fn run(self) -> Result<()> {
        let engine = self.engine.engine()?;
        match engine.rule(&self.rule) {
            Err(_) if self.rule == "undecided" => output::say(UNDECIDED),
            rule => output::say(section(rule?)),
        }
    }
}
