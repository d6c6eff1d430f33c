//! `poolguard new`.

use std::fs;
use std::path::{self, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use super::kit;
use crate::output;

/// What the templates call themselves, and where they find the SDK.
const TEMPLATE_NAME: &str = "team-policy";
const TEMPLATE_SDK: &str = "../../sdk";
/// The rules that the templates' cases name, and their ids in Rego.
const REGO_RULES: [(&str, &str); 2] =
    [("pool-too-large", "main.deny_pool_too_large"), ("pool-size-unknown", "main.warn_pool_size_unknown")];

#[derive(Args)]
pub struct New {
    /// A new or empty directory; its name becomes the policy's
    directory: PathBuf,
    #[arg(long, default_value = "rust")]
    lang: Language,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Language {
    Rust,
    Rego,
    Js,
}

impl Language {
    /// The parts of the kit that building needs.
    pub fn kit(self) -> &'static [&'static str] {
        match self {
            Self::Rust => &["wit", "policies/sdk"],
            Self::Js => &["wit"],
            Self::Rego => &[],
        }
    }
}

impl New {
    pub fn run(self) -> Result<()> {
        let Self { directory, lang } = &self;
        let is_used = fs::read_dir(directory)
            .is_ok_and(|mut entries| entries.any(|entry| entry.is_ok_and(|entry| entry.file_name() != ".git")));
        let shown = directory.display();
        ensure!(!is_used, "{shown} is not empty, and nothing is overwritten");
        let name = self.policy_name()?;
        let (template, first_step) = match lang {
            Language::Rust => ("rust", format!("poolguard build {shown}\n  ")),
            Language::Js => ("js", format!("npm install --prefix {shown}\n  poolguard build {shown}\n  ")),
            Language::Rego => ("rego", String::new()),
        };
        kit::unpack(&format!("policies/examples/{template}"), directory, |text| {
            // An empty table keeps the crate out of any workspace that it is put in.
            let workspace = if text.starts_with("[package]") { "\n[workspace]\n" } else { "" };
            text.replace(TEMPLATE_NAME, &name).replace(TEMPLATE_SDK, &format!("{}/policies/sdk", kit::DIRECTORY))
                + workspace
        })?;
        let renamed = if matches!(lang, Language::Rego) { &REGO_RULES[..] } else { &[] };
        kit::unpack("policies/examples/cases", &directory.join("cases"), |text| {
            renamed.iter().fold(text, |text, (rule, in_rego)| text.replace(rule, in_rego))
        })?;
        kit::provide(directory, lang.kit())?;
        output::say(format!(
            "wrote the policy `{name}`. Next:\n  {first_step}poolguard test {shown}\n  poolguard check --policy {shown} plan.json"
        ))
    }

    /// A name that Cargo, npm and TOML all take as it is.
    fn policy_name(&self) -> Result<String> {
        let written = path::absolute(&self.directory)?.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let words: Vec<_> =
            written.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let name = words.join("-");
        let is_taken = ["node-pools", "poolguard-sdk", "serde", "core", "std", "test"].contains(&name.as_str());
        Ok(if name.starts_with(char::is_alphabetic) && !is_taken { name } else { TEMPLATE_NAME.into() })
    }
}
