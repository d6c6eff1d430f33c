//! Rego, beside real conftest.

use std::fs;

use serde_json::Value;

use crate::support::{Dir, project};

fn sorted(messages: impl Iterator<Item = (Value, Value)>) -> Vec<String> {
    let mut lines: Vec<_> = messages.map(|(severity, message)| format!("{severity} {message}")).collect();
    lines.sort();
    lines
}

#[test]
fn policies_give_the_same_messages_as_in_conftest() {
    let folders: Vec<_> = fs::read_dir(project("tests/rego"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir())
        .collect();
    assert!(folders.len() >= 15);
    for folder in folders {
        let dir = Dir::new().using("peers");
        let data = if dir.copy(&folder, ".").path("data").exists() { "--data data" } else { "" };
        let arguments = format!("--policy policy {data} $(cat flags) input.*");
        let ours = dir.report(&format!("--no-builtin {arguments}"));
        let ours = ours["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|finding| (finding["severity"].clone(), finding["message"].clone()));
        let theirs = dir.sh(&format!("conftest test --output json $(cat conftest-flags) {arguments}")).json();
        let theirs = theirs
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|file| [("error", &file["failures"]), ("warning", &file["warnings"])]);
        let theirs = sorted(theirs.flat_map(|(severity, results)| {
            results.as_array().into_iter().flatten().map(move |result| (severity.into(), result["msg"].clone()))
        }));
        assert!(!theirs.is_empty(), "{folder:?}");
        assert_eq!(sorted(ours), theirs, "{folder:?}");
    }
}
