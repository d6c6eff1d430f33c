//! `poolguard.toml`, and the options that have no place in a file.

mod baseline;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::inputs::text::Text;
use crate::model::choices::Choices;
use crate::model::pattern::Patterns;
use crate::model::{Error, FailOn, Level, Limits, Waiver, files, suggest};

/// The name of a bundle's manifest.
pub const BUNDLE_MANIFEST: &str = "poolguard-bundle.toml";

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
    /// Root modules that are checked with variable files from elsewhere, where they have no plan.
    pub stacks: Vec<StackPattern>,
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
    /// A directory for compiled components and pulled bundles. Compiled code is kept there only if
    /// the user owns it and nobody else may write to it.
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
            stacks: Vec::new(),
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

/// A root module, and the variable files of its environments.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StackPattern {
    /// The root module's directory.
    pub root: PathBuf,
    /// Patterns of variable files. Each match is checked as an input of its own. `*` stands for any text.
    #[serde(default)]
    pub var_files: Vec<String>,
    /// Variable files that are read before each of those.
    #[serde(default)]
    pub common_var_files: Vec<PathBuf>,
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
        for key in keys.chain(&mut config.public_key).filter(|key| !is_written_key(key)) {
            *key = directory.join(&key).to_string_lossy().into();
        }
        for policy in config.policies.iter_mut().filter(|policy| !is_reference(&policy.source)) {
            policy.source = directory.join(&policy.source).to_string_lossy().into();
        }
        if let Some(stack) = config.stacks.iter().find(|stack| !directory.join(&stack.root).is_dir()) {
            let cause = format!("the root `{}` in `stacks` is not a directory", stack.root.display());
            return Err(Error::config(files::display(file), cause));
        }
        Ok(Self { file: Some(file.into()), lock_file: Some(directory.join("poolguard.lock")), ..config })
    }

    /// The JSON Schema of `poolguard.toml`.
    pub fn schema() -> Value {
        schemars::schema_for!(Self).into()
    }

    /// What the engine needs of it. This reads the baseline.
    pub(crate) fn choices(&self) -> Result<Choices, Error> {
        Ok(Choices {
            origin: self.file.as_deref().map_or("the configuration".into(), files::display),
            directory: self.directory().into(),
            runs_builtin_rules: self.builtin,
            fail_on: self.fail_on,
            levels: self.rules.clone(),
            settings: self.settings.clone(),
            waivers: self.waivers.clone(),
            baseline: self.baseline.as_deref().map(baseline::read).transpose()?,
            limits: self.limits,
            cache: self.cache.clone(),
        })
    }

    /// Matches the paths, relative to [`directory`](Self::directory), that `exclude` leaves out.
    pub(crate) fn exclusions(&self) -> Patterns {
        let patterns = self.exclude.iter().map(|pattern| pattern.trim_start_matches("./").trim_end_matches('/'));
        Patterns::new(patterns.flat_map(|pattern| [pattern.into(), format!("{pattern}/*")]))
    }

    pub(crate) fn directory(&self) -> &Path {
        self.file.as_deref().map_or(Path::new("."), files::directory_of)
    }
}

/// Whether a policy's `source` is in a registry.
pub fn is_reference(source: &str) -> bool {
    source.starts_with("oci://")
}

/// Whether `key` is a key itself, and not the path of one.
pub fn is_written_key(key: &str) -> bool {
    key.starts_with("untrusted comment:") || key.starts_with("RW") && !key.contains('.') && key.len() > 40
}

/// The error gives the place, and does not quote the line.
pub fn parse_toml<T: DeserializeOwned>(text: &Text) -> Result<T, Error> {
    toml::from_str(text).map_err(|error| {
        let line = text.position(error.span().unwrap_or_default().start).line;
        Error::config(format!("{}:{line}", files::display(&text.path)), suggest::among_listed(error.message()))
    })
}
