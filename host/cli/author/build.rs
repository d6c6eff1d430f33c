//! `poolguard build`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use poolguard::{Config, Engine};
use serde_json::Value;
use wit_component::ComponentEncoder;

use super::kit;
use super::new::Language;
use crate::options::with_environment;
use crate::output;

const COMPONENT: &str = "policy.wasm";
const TARGET: &str = "wasm32-unknown-unknown";

#[derive(Args)]
pub struct Build {
    #[arg(default_value = ".")]
    directory: PathBuf,
    /// Write the component here, and do not try loading it [default: DIRECTORY/policy.wasm]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn language(directory: &Path) -> Language {
    let sources = [("Cargo.toml", Language::Rust), ("policy.js", Language::Js)];
    sources.into_iter().find(|(file, _)| directory.join(file).exists()).map_or(Language::Rego, |(_, language)| language)
}

/// Keeps a test or a bundle from leaving out a policy that was never built.
pub fn ensure_built(directory: &Path) -> Result<()> {
    let sources = match language(directory) {
        Language::Rust => "src",
        Language::Js => "policy.js",
        Language::Rego => return Ok(()),
    };
    let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    let mut edited = walkdir::WalkDir::new(directory.join(sources))
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let (built, remedy) =
        (modified(&directory.join(COMPONENT)), format!("run `poolguard build {}`", directory.display()));
    ensure!(built.is_some(), "the policy has no {COMPONENT} yet; {remedy}");
    // A copy or a checkout changes the times too, so this is no error.
    if edited.any(|entry| modified(entry.path()) > built) {
        output::remark("note", format!("{COMPONENT} is older than its source; {remedy}"));
    }
    Ok(())
}

impl Build {
    pub fn run(self) -> Result<()> {
        let directory = &self.directory;
        let file = self.output.clone().unwrap_or_else(|| directory.join(COMPONENT));
        let language = language(directory);
        match language {
            Language::Rust => fs::write(&file, from_rust(directory)?).with_context(|| file.display().to_string())?,
            Language::Js => from_javascript(directory, &file)?,
            Language::Rego => ensure!(self.output.is_none(), "Rego is not compiled; `poolguard bundle build` packs it"),
        }
        if self.output.is_none() {
            // This finds faults now, and leaves the compiled code in the cache.
            let mut config = with_environment(Config::default());
            (config.policies, config.builtin) = (vec![directory.to_string_lossy().into()], false);
            Engine::new(config)?;
        }
        match language {
            Language::Rego => output::say("the policy loads; Rego needs no build"),
            _ => output::say(format!("wrote {}", file.display())),
        }
    }
}

/// A tool's standard output. Its messages go to the user.
fn run(command: &mut Command, install: &str) -> Result<String> {
    let tool = command.get_program().to_string_lossy().into_owned();
    let output = command.stderr(Stdio::inherit()).output().map_err(|error| match error.kind() {
        ErrorKind::NotFound => anyhow!("`{tool}` is not installed; run `{install}`"),
        _ => anyhow!("{tool}: {error}"),
    })?;
    ensure!(output.status.success(), "`{tool}` failed");
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

fn from_rust(directory: &Path) -> Result<Vec<u8>> {
    let manifest = directory.join("Cargo.toml").canonicalize()?;
    if fs::read_to_string(&manifest)?.contains(kit::DIRECTORY) {
        kit::provide(directory, Language::Rust.kit())?;
    }
    let install = format!("curl https://sh.rustup.rs -sSf | sh -s -- --target {TARGET}");
    let tool =
        |name: &str, arguments: &[&str]| run(Command::new(name).args(arguments).current_dir(directory), &install);
    if !Path::new(tool("rustc", &["--print", "target-libdir", "--target", TARGET])?.trim()).exists() {
        bail!("Rust's WebAssembly target is not installed; run `rustup target add {TARGET}`");
    }
    let flags = format!(
        "target.{TARGET}.rustflags={}",
        Value::from(path_remappings(&tool("cargo", &["locate-project", "--workspace", "--message-format=plain"])?))
    );
    let settings =
        ["profile.release.lto=true", "profile.release.strip=true", "profile.release.codegen-units=1", &flags];
    let mut arguments =
        vec!["build", "--release", "--lib", "--target", TARGET, "--message-format=json-render-diagnostics"];
    arguments.extend(settings.iter().flat_map(|setting| ["--config", setting]));
    let messages = tool("cargo", &arguments)?;
    let messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let own = messages.filter(|message| {
        message["manifest_path"].as_str().and_then(|path| fs::canonicalize(path).ok()).as_ref() == Some(&manifest)
    });
    let mut files = own.filter_map(|message| message["filenames"].as_array().cloned()).flatten();
    let module = files.find_map(|file| file.as_str().filter(|file| file.ends_with(".wasm")).map(PathBuf::from));
    let module = fs::read(module.context("the crate needs `crate-type = [\"cdylib\"]` under `[lib]`")?)?;
    ComponentEncoder::default().validate(true).module(&module)?.encode().context("the module is not a policy")
}

/// Keeps the paths of this machine, and the names of its registries, out of panic messages.
fn path_remappings(workspace_manifest: &str) -> Vec<String> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let registries = home.into_iter().flat_map(|home| fs::read_dir(home.join("registry/src"))).flatten().flatten();
    let workspace = Path::new(workspace_manifest.trim()).parent().map(|root| (root.to_owned(), "."));
    let prefixes = workspace.into_iter().chain(registries.map(|registry| (registry.path(), "crates")));
    prefixes.map(|(from, to)| format!("--remap-path-prefix={}={to}", from.display())).collect()
}

fn from_javascript(directory: &Path, file: &Path) -> Result<()> {
    kit::provide(directory, Language::Js.kit())?;
    let name = if cfg!(windows) { "jco.cmd" } else { "jco" };
    let local = directory.join("node_modules/.bin").join(name);
    let mut jco = Command::new(if local.exists() { &local } else { Path::new(name) });
    jco.arg("componentize")
        .arg(directory.join("policy.js"))
        .arg("--wit")
        .arg(directory.join(kit::DIRECTORY).join("wit"));
    jco.args(["--world-name", "checker", "--disable", "all", "--out"]).arg(file);
    run(&mut jco, &format!("npm install --prefix {}", directory.display())).map(drop)
}
