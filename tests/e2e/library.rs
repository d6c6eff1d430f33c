//! The library, beside the command line and the server.

use std::fs;

use poolguard::{Config, Engine, Error, Input};
use serde_json::json;

use crate::support::daemon::Server;
use crate::support::{Dir, case_inputs, placeless_findings};

#[test]
fn library_command_line_and_server_agree_on_every_case() {
    let (engine, dir) = (Engine::new(Config::default()).unwrap(), Dir::new());
    let server = Server::start(&dir, "");
    for input in case_inputs() {
        assert_eq!(json!(engine.check(vec![Input::path(&input)])), dir.report(&format!("'{}'", input.display())));
        // OPA's clients send JSON. `tests/tools` converts the YAML cases with another reader than poolguard's.
        if input.extension().unwrap() == "json" {
            let text = fs::read_to_string(&input).unwrap();
            let (_, answer) = server.ask("poolguard/report", &format!(r#"{{"input": {text}}}"#));
            let expected = json!(engine.check(vec![Input::bytes("input.json", text)]));
            assert_eq!(placeless_findings(&answer["result"]), placeless_findings(&expected), "{input:?}");
        }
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
