//! Rego, beside real conftest.

use std::fs;

use serde_json::Value;

use crate::rego_policies;
use crate::support::{Dir, Run, project, refused_rego};

/// Each finding of a JSON report, as its severity and its message.
fn ours(report: &Value) -> Vec<String> {
    let findings = report["findings"].as_array().unwrap().iter();
    let mut lines: Vec<_> = findings.map(|finding| format!("{} {}", finding["severity"], finding["message"])).collect();
    lines.sort();
    lines
}

fn theirs(conftest: &Run) -> Vec<String> {
    let mut lines = Vec::new();
    for file in conftest.json().as_array().unwrap() {
        for (severity, results) in [("error", &file["failures"]), ("warning", &file["warnings"])] {
            let results = results.as_array().into_iter().flatten();
            lines.extend(results.map(|result| format!("{severity:?} {}", result["msg"])));
        }
    }
    lines.sort();
    lines
}

#[test]
fn policies_give_the_same_messages_as_in_conftest() {
    let entries = fs::read_dir(project("tests/rego")).unwrap();
    let folders: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    assert!(folders.len() >= 15);
    for folder in folders {
        let dir = Dir::new().using("peers");
        let data = if dir.copy(&folder, ".").path("data").exists() { "--data data" } else { "" };
        let arguments = format!("--policy policy {data} $(cat flags) input.*");
        let expected = theirs(&dir.sh(&format!("conftest test --output json $(cat conftest-flags) {arguments}")));
        assert!(!expected.is_empty(), "{folder:?}");
        assert_eq!(ours(&dir.report(&format!("--no-builtin {arguments}"))), expected, "{folder:?}");
    }
}

#[test]
fn conftest_refuses_the_same_policies() {
    let dir = Dir::new().using("peers");
    dir.write("input.json", r#"{"list": [1, 2], "text": "b"}"#);
    for (_, rules) in refused_rego() {
        let run = dir.write("policy/p.rego", format!("package main\n{rules}\n")).sh("conftest test input.json");
        assert!(run.stderr.starts_with("Error: "), "{rules}\n{}", run.printed());
    }
}

#[test]
fn seeded_policies_give_the_same_messages_as_in_conftest() {
    let dir = Dir::new().using("peers");
    dir.write("input.json", rego_policies::INPUT);
    let mut with_findings = 0;
    for seed in 0..80 {
        let policy = rego_policies::policy(seed);
        let conftest = dir.write("policy/p.rego", &policy).sh("conftest test --output json input.json");
        // OPA works out more types than poolguard does, as the manual says.
        if conftest.stderr.contains("rego_type_error") {
            continue;
        }
        let expected = theirs(&conftest);
        assert_eq!(ours(&dir.report("--no-builtin --policy policy input.json")), expected, "seed {seed}:\n{policy}");
        with_findings += usize::from(!expected.is_empty());
    }
    assert!(with_findings > 25, "{with_findings}");
}

#[test]
fn seeded_arithmetic_rounds_as_in_conftest() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut number = || f64::from(random.i32(1..2000) * [1, -1][random.usize(..2)]) / 10_f64.powi(random.i32(0..4));
    let triples: Vec<_> = (0..200).map(|_| [number(), number(), number()]).collect();
    let policy = "package main
        warn contains sprintf(\"%v\", [[i, j, x < y, x == y, floor(x), sprintf(\"%v\", [x])]]) if {
            some i, [a, b, c] in input.triples
            some j, [x, y] in [[(a / b) * b, a], [(a + b) + c, a + (b + c)], [(a * b) / c, a * (b / c)]]
        }";
    let dir = Dir::new().using("peers");
    dir.write("policy/p.rego", policy).write("input.json", serde_json::json!({"triples": triples}).to_string());
    let expected = theirs(&dir.sh("conftest test --output json input.json"));
    assert_eq!(expected.len(), 600);
    assert_eq!(ours(&dir.report("--no-builtin --policy policy input.json")), expected);
}
