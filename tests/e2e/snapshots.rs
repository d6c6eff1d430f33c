//! What a user sees, word for word, in `tests/snapshots`. After a change, or with a new case, run
//! `UPDATE_EXPECT=1 cargo test --test e2e snapshots::` and read the difference before you commit it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use expect_test::expect_file;
use walkdir::WalkDir;

use crate::support::cases::{self, Case};
use crate::support::{Dir, FORMATS, PINNED, Run, project};

fn snapshot_of(case: &Case) -> PathBuf {
    project(&format!("tests/snapshots/{}.txt", case.name))
}

/// A run as a terminal shows it.
fn transcript(dir: &Dir, arguments: &str) -> String {
    let Run { code, stdout, .. } = dir.run(&format!("{arguments} 2>&1"));
    format!("$ poolguard {arguments}\n{}\n[exit {}]\n", stdout.trim_end_matches('\n'), code.expect("it was killed"))
}

#[test]
fn each_case_reads_as_its_snapshot_and_every_rule_is_in_one() {
    let mut shown = String::new();
    for case in cases::all() {
        let text = transcript(&case.copy(), &format!("check {}", case.arguments));
        expect_file![snapshot_of(&case)].assert_eq(&text);
        shown += &text;
    }
    let listed = Dir::new().run("rules --format json").succeeds().json();
    let ids: Vec<_> = listed["rules"].as_array().unwrap().iter().map(|rule| rule["id"].as_str().unwrap()).collect();
    assert!(ids.contains(&"autoscaler-reverted"));
    for id in ids {
        assert!(shown.contains(&format!("[{id}]: ")), "no snapshot shows `{id}`; add a case that fires it");
    }
}

#[test]
fn no_snapshot_outlives_its_case() {
    let wanted: BTreeSet<_> = cases::all().iter().map(snapshot_of).collect();
    for entry in WalkDir::new(project("tests/snapshots")) {
        let file = entry.unwrap().into_path();
        let is_of_a_case = file.is_file() && !file.starts_with(project("tests/snapshots/formats"));
        assert!(!is_of_a_case || wanted.contains(&file), "{file:?} has no case; delete it");
    }
}

/// Something for each part of a report: the three severities, a finding with no place, a bundle's locked
/// rule, a waived finding, an unused waiver, a partial plan, a skipped template and a broken file.
fn with_everything() -> Dir {
    let dir = Dir::new();
    dir.copy(&project("docs/example"), "eks");
    let plan = dir.read("eks/plan.json");
    dir.write("no-source/plan.json", &plan).edit_json("no-source/plan.json", |plan| plan["complete"] = false.into());
    dir.write("unknown/plan.json", plan.replace("aws_eks_node_group", "acme_node_pool"));
    dir.write("k8s/pools.yaml", [PINNED, &PINNED.replace("web", "batch").replace("\"10\"", "\"40\"")].join("---\n"));
    dir.write("chart/Chart.yaml", "apiVersion: v2\nname: pools\n");
    dir.write("chart/templates/pool.yaml", PINNED.replace("replicas: 3", "replicas: {{ .Values.replicas }}"));
    dir.write(".acme/poolguard-bundle.toml", "format = 1\nname = 'acme'\nversion = '1.2.0'\nlocked = ['main.deny']\n");
    let policy = r#"package main
        deny contains {"msg": sprintf("%d nodes are too many", [pool.max]), "address": pool.address} if {
            some pool in data.poolguard.pools
            pool.max > 20
        }"#;
    let config = "policies = ['.acme']\nwaivers = [\n\
                  {rule = 'count-not-ignored', address = '*/batch', reason = 'no autoscaler here yet'},\n\
                  {rule = 'inert-bounds', address = '*/gone', reason = 'it was removed'},\n]\n";
    dir.write(".acme/size.rego", policy).write("poolguard.toml", config);
    dir.write("cut.json", &plan[..500]).write("clean.yaml", PINNED.replace("  replicas: 3\n", ""));
    dir
}

/// Of [`with_everything`]: what fails a check, what cannot be checked, and what passes.
const INPUTS: [&str; 3] = ["chart eks k8s no-source unknown", "cut.json", "clean.yaml"];

fn assert_reads_as(name: &str, transcripts: &[String]) {
    expect_file![project(&format!("tests/snapshots/formats/{name}.txt"))].assert_eq(&transcripts.join("\n"));
}

#[test]
fn each_format_reads_as_its_snapshot() {
    let dir = with_everything();
    for format in FORMATS.into_iter().filter(|format| *format != "sarif") {
        assert_reads_as(format, &INPUTS.map(|inputs| transcript(&dir, &format!("check {inputs} --format {format}"))));
    }
}

/// SARIF describes every rule. One description shows the form, and `docs/rules.md` holds the others' text.
#[test]
fn sarif_reads_as_its_snapshot() {
    let dir = with_everything();
    let shortened = |inputs| {
        let mut sarif = dir.run(&format!("check {inputs} --format sarif")).json();
        let driver = &mut sarif["runs"][0]["tool"]["driver"];
        assert_eq!(driver["version"].take(), env!("CARGO_PKG_VERSION"));
        driver["rules"].as_array_mut().unwrap().retain(|rule| rule["id"] == "unknown-pool-type");
        format!("$ poolguard check {inputs} --format sarif\n{sarif:#}\n")
    };
    assert_reads_as("sarif", &INPUTS.map(shortened));
}

#[test]
fn pools_and_patches_read_as_their_snapshots() {
    let (dir, [failing, ..]) = (with_everything(), INPUTS);
    let pools = ["text", "json"].map(|format| transcript(&dir, &format!("pools {failing} --format {format}")));
    assert_reads_as("pools", &pools);
    assert_reads_as("fix", &[transcript(&dir, &format!("fix --diff {failing}"))]);
}
