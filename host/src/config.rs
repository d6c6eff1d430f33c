//! `poolguard.toml`, and the options that have no place in a file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::de::{self, DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::text::Text;
use crate::{Error, Severity, files, suggest};

/// Everything that an [`Engine`](crate::Engine) is built from. Paths in `poolguard.toml` are
/// relative to that file.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "poolguard.toml", description = "The configuration of poolguard.")]
#[non_exhaustive]
pub struct Config {
    /// Policies to load beside the built-in one.
    #[serde(deserialize_with = "policy_sources")]
    #[schemars(with = "Vec<WrittenSource>")]
    pub policies: Vec<PolicySource>,
    /// Whether the built-in rules run. Pools are found either way.
    pub builtin: bool,
    /// The least severity that fails a check.
    pub fail_on: FailOn,
    /// Another severity, or "off", by rule id.
    pub rules: BTreeMap<String, Level>,
    /// Settings, by policy name.
    pub settings: BTreeMap<String, Map<String, Value>>,
    /// Findings that are accepted.
    pub waivers: Vec<Waiver>,
    /// A file of known findings, written by `poolguard baseline`.
    pub baseline: Option<PathBuf>,
    /// Patterns of files to leave out when a directory is searched. `*` stands for any text.
    pub exclude: Vec<String>,
    /// JSON or YAML files, or directories of them, that Rego sees under `data`.
    pub data: Vec<PathBuf>,
    /// The Rego packages whose rules run, "main" if empty. `*` stands for any text.
    pub namespaces: Vec<String>,
    /// A minisign public key, or its file, that must have signed each policy with no key of its own.
    pub public_key: Option<String>,
    /// Registries, as "host:port", to reach without TLS. `*` stands for any text.
    pub plain_http: Vec<String>,
    /// What one call into a policy may use.
    pub limits: Limits,

    /// The file that this was read from. Patterns of inputs are relative to its directory.
    #[serde(skip)]
    pub file: Option<PathBuf>,
    /// The file that pins `oci://` references. With none, they are resolved on each load.
    #[serde(skip)]
    pub lock_file: Option<PathBuf>,
    /// A directory for compiled components and pulled bundles. Only its owner may write to it.
    #[serde(skip)]
    pub cache: Option<PathBuf>,
    /// Whether to ask Docker's configuration and helpers for registry credentials.
    #[serde(skip)]
    pub docker_credentials: bool,
    /// Terraform's `TF_DATA_DIR`, if that is not `.terraform`.
    #[serde(skip)]
    pub terraform_data_dir: Option<PathBuf>,
    /// Whether to accept Rego with no rule to run, for [`Engine::query`](crate::Engine::query).
    #[serde(skip)]
    pub allow_idle_rego: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            policies: Vec::new(),
            builtin: true,
            fail_on: FailOn::Error,
            rules: BTreeMap::new(),
            settings: BTreeMap::new(),
            waivers: Vec::new(),
            baseline: None,
            exclude: Vec::new(),
            data: Vec::new(),
            namespaces: Vec::new(),
            public_key: None,
            plain_http: Vec::new(),
            limits: Limits::default(),
            file: None,
            lock_file: None,
            cache: None,
            docker_credentials: false,
            terraform_data_dir: None,
            allow_idle_rego: false,
        }
    }
}

/// Where a policy or a bundle is, and who must have signed it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PolicySource {
    /// A `.wasm` or `.rego` file, a directory, a bundle archive or an `oci://` reference.
    pub source: String,
    /// A minisign public key, or its file.
    pub public_key: Option<String>,
}

impl<T: Into<String>> From<T> for PolicySource {
    fn from(source: T) -> Self {
        Self { source: source.into(), public_key: None }
    }
}

/// A path or an `oci://` reference, alone or with the key that must have signed it.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum WrittenSource {
    Bare(String),
    Table(PolicySource),
}

fn policy_sources<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<PolicySource>, D::Error> {
    // serde's untagged enums would hide which key is mistyped.
    let written = |value| match value {
        toml::Value::String(source) => Ok(WrittenSource::Bare(source)),
        table => PolicySource::deserialize(table).map(WrittenSource::Table).map_err(de::Error::custom),
    };
    let source = |written| match written {
        WrittenSource::Bare(source) => source.into(),
        WrittenSource::Table(source) => source,
    };
    Vec::deserialize(deserializer)?.into_iter().map(|value| written(value).map(source)).collect()
}

/// The least severity that fails a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FailOn {
    /// Errors.
    Error,
    /// Errors and warnings.
    Warning,
    /// Any finding.
    Note,
    /// No finding, except an error of a locked rule.
    Never,
}

impl FailOn {
    pub(crate) fn includes(self, severity: Severity) -> bool {
        match self {
            Self::Error => severity == Severity::Error,
            Self::Warning => severity >= Severity::Warning,
            Self::Note => true,
            Self::Never => false,
        }
    }
}

impl std::str::FromStr for FailOn {
    type Err = de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

/// What a rule's findings count as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// The rule does not run.
    Off,
    /// Notes.
    Note,
    /// Warnings.
    Warning,
    /// Errors.
    Error,
}

impl Level {
    pub(crate) fn severity(self) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::Note => Some(Severity::Note),
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

/// Accepts one rule's findings on some addresses.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    /// The rule's id.
    pub rule: String,
    /// A pattern of addresses. `*` stands for any text.
    pub address: String,
    /// A pattern of input files, if the waiver is not for all.
    pub input: Option<String>,
    /// Why the finding is acceptable.
    pub reason: String,
    /// The last day on which it holds, in UTC. A waiver for a one-off rule needs one.
    #[serde(default, deserialize_with = "date")]
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    pub expires: Option<NaiveDate>,
}

/// A TOML date, quoted or not.
fn date<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<NaiveDate>, D::Error> {
    let written = match toml::Value::deserialize(deserializer)? {
        toml::Value::Datetime(date) => date.to_string(),
        toml::Value::String(date) => date,
        _ => String::new(),
    };
    parse_date(&written).map(Some).map_err(de::Error::custom)
}

pub fn parse_date(text: &str) -> Result<NaiveDate, &'static str> {
    text.parse()
        .ok()
        .filter(|_| text.len() == "YYYY-MM-DD".len())
        .ok_or("the expiry is not a date of the form YYYY-MM-DD")
}

/// What one call into a policy may use. Each MiB of input adds half a second and 32 MiB.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// Seconds of running time.
    pub timeout_seconds: u32,
    /// MiB of memory.
    pub memory_mib: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { timeout_seconds: 10, memory_mib: 256 }
    }
}

impl Config {
    /// Reads a configuration file. Its lock file is `poolguard.lock` beside it.
    pub fn read(file: impl AsRef<Path>) -> Result<Self, Error> {
        let file = file.as_ref();
        let mut config: Self = parse_toml(&Text::read(file).map_err(Error::io(file))?)?;
        let directory = files::directory_of(file);
        for path in config.data.iter_mut().chain(&mut config.baseline) {
            *path = directory.join(&path);
        }
        let keys = config.policies.iter_mut().filter_map(|policy| policy.public_key.as_mut());
        for key in keys.chain(&mut config.public_key).filter(|key| !crate::bundle::is_written_key(key)) {
            *key = directory.join(&key).to_string_lossy().into();
        }
        for policy in config.policies.iter_mut().filter(|policy| !crate::bundle::is_reference(&policy.source)) {
            policy.source = directory.join(&policy.source).to_string_lossy().into();
        }
        Ok(Self { file: Some(file.into()), lock_file: Some(directory.join("poolguard.lock")), ..config })
    }

    /// The JSON Schema of `poolguard.toml`.
    pub fn schema() -> Value {
        schemars::schema_for!(Self).into()
    }

    pub(crate) fn origin(&self) -> String {
        self.file.as_deref().map_or("the configuration".into(), files::display)
    }

    pub(crate) fn directory(&self) -> &Path {
        self.file.as_deref().map_or(Path::new("."), files::directory_of)
    }
}

/// The error gives the place, and does not quote the line.
pub fn parse_toml<T: DeserializeOwned>(text: &Text) -> Result<T, Error> {
    toml::from_str(text).map_err(|error| {
        let line = text.position(error.span().unwrap_or_default().start).line;
        Error::config(format!("{}:{line}", files::display(&text.path)), suggest::for_serde_message(error.message()))
    })
}
