//! A scratch directory to run the binary in, and the fixtures that several tests share.

#![allow(dead_code, reason = "each of the two test targets uses a part")]

pub mod authoring;
pub mod cases;
pub mod changes;
pub mod daemon;
pub mod manual;
pub mod source;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;
use walkdir::WalkDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_poolguard");

/// An autoscaled pool that pins its count: one `count-not-ignored` warning, at line 9.
pub const PINNED: &str = r#"apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: web
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "2"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
spec:
  replicas: 3
  clusterName: east
"#;

/// A pool whose minimum is above its maximum: one `invalid-bounds` error.
pub const INVERTED: &str = "apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: web
spec:
  scalingConfig:
    minSize: 9
    maxSize: 3
    desiredSize: 5
";

/// A manifest that no built-in rule reads.
pub const HARMLESS: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ok\n";

/// Rego that reads every document, and finds nothing.
pub const QUIET: &str = "package main\ndeny contains \"never\" if input.kind == \"Nothing\"\n";

pub const FORMATS: [&str; 8] = ["text", "json", "sarif", "github", "gitlab", "junit", "markdown", "atlantis"];

/// Atlantis reads the verdict from the text, and takes any other code than 0 for a crash.
pub fn exit_code_of_failure(format: &str) -> i32 {
    if format == "atlantis" { 0 } else { 1 }
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The input file of each case of the built-in policy.
pub fn case_inputs() -> Vec<PathBuf> {
    let files = WalkDir::new(project("policies/node-pools/cases")).sort_by_file_name().into_iter();
    let is_input =
        |path: &PathBuf| ["plan.json", "manifest.yaml", "manifest.json"].iter().any(|name| path.ends_with(name));
    let inputs: Vec<_> = files.map(|entry| entry.unwrap().into_path()).filter(is_input).collect();
    assert!(inputs.len() > 70);
    inputs
}

/// Rego that conftest refuses, each after the cause that poolguard gives.
pub fn refused_rego() -> Vec<(String, String)> {
    let table = fs::read_to_string(project("tests/rego/refused.txt")).unwrap();
    let rows = table.lines().filter_map(|line| line.split_once(" ## "));
    rows.map(|(cause, rules)| (cause.into(), rules.replace("\\n", "\n"))).collect()
}

/// The rule of each finding in a JSON report, in order.
pub fn rules(report: &Value) -> Vec<&str> {
    report["findings"].as_array().unwrap().iter().map(|finding| finding["rule"].as_str().unwrap()).collect()
}

/// The findings of a JSON report, without the files and lines that a request to the server lacks.
pub fn placeless_findings(report: &Value) -> Vec<Value> {
    let essence = |finding: &Value| json!(["rule", "severity", "address", "message", "help"].map(|key| &finding[key]));
    let mut findings: Vec<_> = report["findings"].as_array().unwrap().iter().map(essence).collect();
    findings.sort_by_key(Value::to_string);
    findings
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    pub fn printed(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.printed());
        self
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.printed().contains(text), "`{text}` is not in:\n{}", self.printed());
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(!self.printed().contains(text), "`{text}` is in:\n{}", self.printed());
        self
    }

    /// Exit 2, for this reason.
    #[track_caller]
    pub fn refuses(self, reason: &str) -> Self {
        self.exits(2).says(reason)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON:\n{}", self.printed()))
    }
}

pub struct Dir {
    root: TempDir,
    /// Directories that come first on `PATH`.
    pub programs: Vec<PathBuf>,
}

impl Dir {
    pub fn new() -> Self {
        Self { root: TempDir::new().unwrap(), programs: vec![Path::new(BINARY).parent().unwrap().into()] }
    }

    /// Holds `plan.json`, in which an EKS node group goes from 7 nodes back to 2, and its source.
    pub fn with_plan() -> Self {
        let dir = Self::new();
        dir.copy(&project("docs/example"), ".");
        dir
    }

    /// Holds a copy of one of the built-in policy's cases.
    pub fn with_case(name: &str) -> Self {
        let dir = Self::new();
        dir.copy(&project("policies/node-pools/cases").join(name), ".");
        dir
    }

    /// A plan, and `acme`: a bundle that locks one rule of its own and a built-in one.
    pub fn with_bundle() -> Self {
        let dir = Self::with_plan();
        let manifest = "format = 1\nname = 'acme'\nversion = '1.0.0'\nlocked = ['main.deny', 'count-not-ignored']\n\
                        rules.count-not-ignored = 'error'\nsettings.acme.max = 5\n";
        let policy = r#"package main
            deny contains {"msg": data.acme.words, "address": pool.address} if {
                some pool in data.poolguard.pools
                pool.max > data.poolguard.settings.max
            }"#;
        dir.write("acme/poolguard-bundle.toml", manifest)
            .write("acme/p.rego", policy)
            .write("acme/acme/data.yaml", "words: too large");
        dir.run("bundle build acme").succeeds();
        dir
    }

    /// Holds a plan with an error, and a manifest whose name tries to act on each reader of a report.
    pub fn with_hostile_names() -> Self {
        let name = r#""a\"b\n::error::x ##[error] 100% | <img> @team \e[31m \u202e ```""#;
        let dir = Self::with_plan();
        dir.write("a,b: c.yaml", PINNED.replace("web", name));
        dir
    }

    /// Holds `request`, whose input is a plan with one error.
    pub fn with_request() -> Self {
        let dir = Self::with_plan();
        dir.write("request", json!({"input": dir.read_json("plan.json")}).to_string());
        dir
    }

    /// Makes `org` a bundle that locks these rules as errors.
    pub fn lock(&self, rules: &[&str]) -> &Self {
        let levels: String = rules.iter().map(|rule| format!("rules.'{rule}' = 'error'\n")).collect();
        let manifest = format!("format = 1\nname = 'org'\nversion = '1.0.0'\nlocked = {rules:?}\n{levels}");
        self.write("org/poolguard-bundle.toml", manifest)
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let file = self.path(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn read_bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) -> &Self {
        assert!(self.read(name).contains(old), "`{old}` is not in {name}");
        self.write(name, self.read(name).replacen(old, new, 1))
    }

    pub fn edit_json(&self, name: &str, edit: impl FnOnce(&mut Value)) -> &Self {
        let mut value = self.read_json(name);
        edit(&mut value);
        self.write(name, value.to_string())
    }

    pub fn copy(&self, from: &Path, to: &str) -> &Self {
        for file in WalkDir::new(from).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
            self.write(Path::new(to).join(file.path().strip_prefix(from).unwrap()), fs::read(file.path()).unwrap());
        }
        self
    }

    /// A shell command, with nothing of the user's own configuration.
    pub fn command(&self, script: &str) -> Command {
        let inherited = std::env::var_os("PATH").unwrap();
        let path =
            std::env::join_paths(self.programs.iter().cloned().chain(std::env::split_paths(&inherited))).unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", script]).current_dir(self.root.path()).env("PATH", path);
        command.env("PROJECT", project("")).env("CARGO_TARGET_DIR", project("target/policies"));
        command.env("POOLGUARD_CACHE", self.path(".cache")).env("DOCKER_CONFIG", self.path(".docker"));
        command.env("NO_PROXY", "127.0.0.1").env("no_proxy", "127.0.0.1").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn sh(&self, script: &str) -> Run {
        Run::of(&mut self.command(script))
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.sh(&format!("poolguard {arguments}"))
    }

    /// The JSON report of `poolguard check`, whose exit code must match its status.
    #[track_caller]
    pub fn report(&self, arguments: &str) -> Value {
        let run = self.run(&format!("check --format json {arguments}"));
        let report = run.json();
        let code = ["passed", "failed", "incomplete"].iter().position(|status| report["status"] == *status);
        run.exits(code.unwrap() as i32);
        report
    }

    /// Adds the component of `tests/guest` as a policy, and configures it to do `act`.
    pub fn with_guest(self, act: &str) -> Self {
        let guest = std::env::var("POOLGUARD_TEST_GUEST").unwrap_or("tests/guest/guest.wasm".into());
        self.write("guest.wasm", fs::read(project(&guest)).unwrap()).set_act(act);
        self
    }

    pub fn set_act(&self, act: &str) -> &Self {
        let config =
            format!("policies = ['guest.wasm']\nlimits.timeout_seconds = 3\nsettings.misbehaving.act = '{act}'\n");
        self.write("poolguard.toml", config)
    }
}
