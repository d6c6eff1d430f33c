//! The library, beside the command line and the server.

use std::fs;

use poolguard::{Config, Engine, Error, Input};
use serde_json::{Value, json};

use crate::support::daemon::{Server, curl};
use crate::support::{Dir, case_inputs};

fn findings(report: &Value) -> Vec<Value> {
    let essence = |finding: &Value| json!(["rule", "severity", "address", "message", "help"].map(|key| &finding[key]));
    let mut findings: Vec<_> = report["findings"].as_array().unwrap().iter().map(essence).collect();
    findings.sort_by_key(Value::to_string);
    findings
}

#[test]
fn library_command_line_and_server_agree_on_every_case() {
    let (engine, dir) = (Engine::new(Config::default()).unwrap(), Dir::new().using("peers"));
    let server = Server::start(&dir, "");
    for input in case_inputs() {
        assert_eq!(json!(engine.check(vec![Input::path(&input)])), dir.report(&format!("'{}'", input.display())));
        let (name, text) = (input.file_name().unwrap().to_str().unwrap(), fs::read_to_string(&input).unwrap());
        // OPA's clients send JSON, and conftest is a YAML reader other than poolguard's.
        let as_json = if name.ends_with(".yaml") {
            dir.write(name, &text).sh(&format!("conftest parse {name}")).succeeds().stdout
        } else {
            text.clone()
        };
        dir.write("request", format!(r#"{{"input": {as_json}}}"#));
        let (_, answer) = curl(&dir, &format!("--data-binary @request {}/v1/data/poolguard/report", server.url));
        assert_eq!(
            findings(&answer["result"]),
            findings(&json!(engine.check(vec![Input::bytes(name, text)]))),
            "{input:?}"
        );
    }
}

#[test]
fn threads_share_one_engine() {
    let engine = Engine::new(Config::default()).unwrap();
    let check = || engine.check(case_inputs().into_iter().map(Input::path).collect()).findings;
    let expected = check();
    std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(check)).map(|thread| assert_eq!(thread.join().unwrap(), expected))
    });
}

#[test]
fn errors_are_typed() {
    let mut config = Config::default();
    config.policies.push("missing.wasm".into());
    assert!(matches!(Engine::new(config), Err(Error::Io { path, .. }) if path == *"missing.wasm"));
}

#[test]
fn without_default_features_there_is_no_command_line_or_network_code() {
    let tree = Dir::new()
        .sh("cd $PROJECT && cargo tree --locked --no-default-features --edges normal --prefix none")
        .succeeds();
    tree.says("wasmtime v").omits("clap").omits("tokio").omits("hyper").omits("\nhttp ");
}
