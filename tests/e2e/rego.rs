//! Rego, beside real conftest.

use std::fs;

use serde_json::Value;

use crate::support::{Dir, PINNED, project, rules};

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

#[test]
fn what_would_not_run_is_an_error() {
    let dir = Dir::with_plan();
    for (policy, cause) in [
        ("package main\n\ndeny contains x if { x := := 1 }", "p.rego:3"),
        ("package main\ndeny contains 1 if http.send({})", "`http.send` reaches outside"),
        ("package main\ndeny contains 1 if { false; no.such(1) }", "`no.such`"),
        ("package main\nallow := true", "no rule would run"),
        ("package other\ndeny contains \"x\"", "choose packages with `--namespace`"),
    ] {
        dir.write("policy/p.rego", policy).run("check plan.json --policy policy").refuses(cause);
    }
    dir.sh("mkdir empty && poolguard check plan.json --policy empty").refuses("no rule would run");
}

#[test]
fn a_result_with_an_address_has_a_line_and_can_be_waived() {
    let dir = Dir::with_plan();
    let policy = r#"package main
        deny contains {"msg": "no", "address": change.address, "path": "labels"} if some change in input.resource_changes"#;
    let arguments = "plan.json --no-builtin --policy p.rego";
    assert_eq!(dir.write("p.rego", policy).report(arguments)["findings"][0]["location"]["line"], 6);
    dir.replace("main.tf", "resource", "# poolguard:ignore main.deny agreed\nresource");
    assert_eq!(dir.report(arguments)["status"], "passed");
}

#[test]
fn each_document_sees_its_own_pools() {
    let dir = Dir::new();
    dir.write(
        "p.rego",
        "package main\nwarn contains sprintf(\"%s has %d\", [input.kind, count(data.poolguard.pools)])",
    );
    let report =
        dir.write("a.yaml", format!("{PINNED}---\nkind: Other\n")).report("a.yaml --no-builtin --policy p.rego");
    assert_eq!(rules(&report), ["main.warn"; 2]);
    assert_eq!([0, 1].map(|at| &report["findings"][at]["message"]), ["MachineDeployment has 1", "Other has 0"]);
}

#[test]
fn neither_depth_nor_size_makes_a_rule_pass() {
    let dir = Dir::new();
    dir.write("deep.json", format!("{}\"found\"{}", "{\"a\":".repeat(100), "}".repeat(100)));
    let check = |body: &str| {
        dir.write("p.rego", format!("package main\ndeny contains \"fired\" if {{ {body} }}"))
            .run("check deep.json -p p.rego")
    };
    check("walk(input, [_, \"found\"])").exits(1).says("fired");
    for body in [
        "count(numbers.range(1, 1000000000)) > 1",
        "object.union(input, input)",
        "json.marshal(input)",
        "json.remove(input, [\"b\"])",
    ] {
        assert_ne!(check(body).code, Some(0), "{body}");
    }
}
