//! The options that several commands share, and the environment that the library does not read.

use std::cell::OnceCell;
use std::env;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use etcetera::BaseStrategy;
use poolguard::{Config, Engine, FailOn, Input, PolicySource, Report};
use tempfile::TempDir;

use crate::base;
use crate::render::Programs;

const CONFIG_FILE: &str = "poolguard.toml";
pub const STDIN: &str = "<stdin>";

#[derive(Args, Clone)]
pub struct ConfigOptions {
    /// The configuration [default: the nearest poolguard.toml, from the working directory up]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// A minisign public key, or its file, that must have signed the policies named here
    #[arg(long, value_name = "KEY")]
    pub public_key: Option<String>,
    /// Reach registries without TLS
    #[arg(long, env = "POOLGUARD_PLAIN_HTTP")]
    plain_http: bool,
}

impl ConfigOptions {
    pub fn read(&self) -> Result<Config> {
        let file = self.config.clone().map_or_else(nearest_config, |file| Ok(Some(file)))?;
        let mut config = with_environment(file.map_or_else(|| Ok(Config::default()), Config::read)?);
        config.lock_file.get_or_insert_with(|| "poolguard.lock".into());
        config.plain_http.extend(self.plain_http.then(|| "*".into()));
        Ok(config)
    }
}

/// As a relative path, so that reports name it briefly.
fn nearest_config() -> Result<Option<PathBuf>> {
    let depth = env::current_dir().context("the working directory")?.ancestors().count();
    let mut candidates = (0..depth).map(|up| Path::new(&"../".repeat(up)).join(CONFIG_FILE));
    Ok(candidates.find(|file| file.symlink_metadata().is_ok()))
}

pub fn terraform_data_dir() -> Option<PathBuf> {
    env::var_os("TF_DATA_DIR").filter(|path| !path.is_empty()).map(PathBuf::from)
}

pub fn with_environment(mut config: Config) -> Config {
    let user_cache = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("poolguard"));
    // Compiled code is loaded from the cache, so it must not depend on the working directory.
    config.cache =
        env::var_os("POOLGUARD_CACHE").map(PathBuf::from).or_else(user_cache).filter(|path| path.is_absolute());
    config.terraform_data_dir = terraform_data_dir();
    config.docker_credentials = true;
    config
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Policies")]
pub struct EngineOptions {
    /// A .wasm or .rego file, a directory, a bundle archive or an oci:// reference; repeatable
    #[arg(long, short, value_name = "PATH|REF")]
    policy: Vec<String>,
    /// Turn off the built-in rules; pools are still found
    #[arg(long)]
    no_builtin: bool,
    /// A JSON or YAML file, or a directory of them, for Rego's `data`; repeatable
    #[arg(long, short, value_name = "FILE")]
    data: Vec<PathBuf>,
    /// A Rego package whose rules run; repeatable [default: main]
    #[arg(long, short, value_name = "PACKAGE", value_delimiter = ',')]
    namespace: Vec<String>,
    /// Run the rules of every Rego package
    #[arg(long, conflicts_with = "namespace")]
    all_namespaces: bool,
    /// The least severity that fails: error, warning, note or never [default: error]
    #[arg(long, value_name = "SEVERITY")]
    fail_on: Option<FailOn>,
    #[command(flatten)]
    common: ConfigOptions,
}

impl EngineOptions {
    pub fn config(&self) -> Result<Config> {
        let mut config = self.common.read()?;
        let public_key = &self.common.public_key;
        if self.policy.is_empty() && public_key.is_some() {
            config.policies.iter_mut().for_each(|policy| policy.public_key.clone_from(public_key));
        }
        let named = |source: &String| PolicySource { source: source.clone(), public_key: public_key.clone() };
        config.policies.extend(self.policy.iter().map(named));
        config.builtin &= !self.no_builtin;
        config.data.extend_from_slice(&self.data);
        config.fail_on = self.fail_on.unwrap_or(config.fail_on);
        if self.all_namespaces {
            config.namespaces = vec!["*".into()];
        } else if !self.namespace.is_empty() {
            config.namespaces.clone_from(&self.namespace);
        }
        Ok(config)
    }

    pub fn engine(&self) -> Result<Engine> {
        Ok(Engine::new(self.config()?)?)
    }
}

/// An engine that is to give a verdict, which it cannot with no rule.
pub fn judging_engine(config: Config) -> Result<Engine> {
    let engine = Engine::new(config)?;
    ensure!(
        engine.rules().iter().any(|rule| rule.enabled),
        "no rule would run: all are off, and no `--policy` adds one"
    );
    Ok(engine)
}

#[derive(Args)]
pub struct InputOptions {
    /// Plans (`terraform show -json`), Terraform source, manifests, directories, or - for standard input
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// A plan's root module [default: the plan file's own directory]
    #[arg(long, value_name = "DIR")]
    source: Option<PathBuf>,
    /// Values for the variables of Terraform source that has no plan; repeatable
    #[arg(long, value_name = "FILE")]
    pub var_file: Vec<PathBuf>,
    /// The earlier version: a Git revision, a file or a directory
    #[arg(long, value_name = "REV|PATH")]
    base: Option<PathBuf>,
    /// `kubectl get --show-managed-fields -o json` or `-o yaml` of one cluster; repeatable
    #[arg(long, value_name = "FILE")]
    live: Vec<PathBuf>,
    /// Run `kustomize build`, `helm template` and `terraform get` where needed, in both versions
    #[arg(long)]
    pub render: bool,
    /// How long each of those may take
    #[arg(long, value_name = "SECONDS", default_value_t = 120, requires = "render")]
    render_timeout: u64,
    /// Skip named files that are neither plan nor manifest, as in a directory
    #[arg(long)]
    skip_unrelated: bool,
    /// What reports, waivers and baselines call standard input. A baseline needs this
    #[arg(long, value_name = "NAME")]
    pub stdin_name: Option<String>,
    /// It is removed when the command drops its options, since no destructor runs once the process ends.
    #[arg(skip)]
    scratch: OnceCell<TempDir>,
}

impl InputOptions {
    pub fn inputs(&self) -> Result<Vec<Input>> {
        ensure!(self.paths.iter().filter(|path| *path == "-").count() <= 1, "standard input can be read only once");
        let mut inputs = self.paths.iter().map(|path| self.input(path)).collect::<Result<Vec<_>>>()?;
        if let Some(base) = &self.base {
            inputs.push(base::input(base, self)?);
        }
        if self.render {
            let time_limit = Duration::from_secs(self.render_timeout);
            let programs = Arc::new(Programs { scratch: self.scratch()?, time_limit });
            inputs = inputs.into_iter().map(|input| input.rendered_by(programs.clone())).collect();
        }
        inputs.extend(self.live.iter().map(|dump| Input::path(dump).live()));
        Ok(inputs)
    }

    /// The real path of a private directory that lasts as long as these options.
    pub fn scratch(&self) -> Result<PathBuf> {
        if let Some(scratch) = self.scratch.get() {
            return Ok(scratch.path().into());
        }
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let made = env::temp_dir().canonicalize().and_then(|parent| builder.prefix("poolguard-").tempdir_in(parent));
        let made = made.context("cannot make a temporary directory")?;
        Ok(self.scratch.get_or_init(|| made).path().into())
    }

    fn input(&self, path: &Path) -> Result<Input> {
        let mut input = if path != "-" {
            Input::path(path)
        } else if let Some(name) = &self.stdin_name {
            Input::read(name, io::stdin().lock())?.source(".")
        } else {
            Input::read(STDIN, io::stdin().lock())?.source(".").unnamed()
        };
        if self.skip_unrelated && path != "-" {
            input = input.if_related();
        }
        if let Some(source) = &self.source {
            input = input.source(source);
        }
        Ok(self.var_file.iter().fold(input, Input::var_file))
    }

    /// Whether `file`, under any name, is one of the paths, was found in one, or is what they are compared with.
    pub fn include(&self, file: &Path, report: &Report) -> bool {
        let Ok(file) = file.canonicalize() else { return false };
        let named = self.paths.iter().chain(&self.var_file).chain(&self.live).chain(&self.base);
        let mut all = named.map(PathBuf::as_path).chain(report.inputs.iter().map(Path::new));
        let base = self.base.as_ref().and_then(|base| base.canonicalize().ok());
        base.is_some_and(|base| file.starts_with(base))
            || all.any(|path| path.is_file() && file.is_file() && same_file::is_same_file(path, &file).unwrap_or(false))
    }
}
