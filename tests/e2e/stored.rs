//! What a released poolguard made or read, in `tests/stored`, opens whole and means the same.

use std::collections::BTreeSet;
use std::io;

use poolguard::Config;
use serde_json::{Value, json};

use crate::mock_registry::{self, Reply};
use crate::support::{Dir, PINNED, project};

/// Where the registry was when the lock file was made.
const STORED_ADDRESS: &str = "127.0.0.1:35711";

/// The stored repository. Its registry has lost the tag, so only the pin leads to the bundle.
fn with_repository() -> Dir {
    let address = mock_registry::start(|path| path.ends_with("/manifests/1").then(|| Reply::new(404, io::empty())));
    let dir = Dir::new();
    dir.copy(&project("tests/stored/v1"), ".");
    dir.replace("poolguard.toml", STORED_ADDRESS, &address).replace("poolguard.lock", STORED_ADDRESS, &address);
    dir
}

/// One line for each entry of a list in a report, made of these keys.
fn lines(list: &Value, keys: &[&str]) -> Vec<String> {
    let line = |entry: &Value| keys.iter().map(|key| entry[key].as_str().unwrap()).collect::<Vec<_>>().join(" | ");
    list.as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_version_1_baseline() {
    let report = Dir::new()
        .write("pool.yaml", PINNED)
        .write("known.json", include_bytes!("../stored/baseline-v1.json"))
        .report("pool.yaml --baseline known.json");
    assert_eq!(lines(&report["waived"], &["rule", "address"]), ["count-not-ignored | MachineDeployment/web"]);
    assert_eq!(report["findings"], json!([]));
}

#[test]
fn a_format_1_archive() {
    let stored = "--policy $PROJECT/tests/stored/bundle-v1.tar.gz --public-key $PROJECT/tests/stored/bundle-v1.pub";
    let report = Dir::with_plan().report(&format!("plan.json --no-builtin {stored}"));
    assert_eq!(lines(&report["findings"], &["rule", "message", "bundle"]), ["main.deny | too large | acme@1.0.0"]);
    assert_eq!(report["findings"][0]["locked"], true);
}

/// Holds the stored component, and a plan of its provider with the source.
fn with_component() -> Dir {
    let dir = Dir::new();
    dir.write("nimbus.wasm", include_bytes!("../stored/v1/nimbus.wasm"));
    for file in ["plan.json", "main.tf"] {
        dir.write(file, std::fs::read(project("tests/stored/v1/inputs").join(file)).unwrap());
    }
    dir
}

#[test]
fn a_1_0_0_component_finds_pools_for_todays_rules() {
    let dir = with_component();
    let pools = dir.run("pools plan.json --policy nimbus.wasm").succeeds().stdout;
    let row: Vec<_> = pools.lines().nth(1).unwrap().split_whitespace().collect();
    assert_eq!(row, ["nimbus_worker_pool.web", "nimbus", "update", "7", "2", "1..10", "both", "plan.json"]);
    dir.run("check plan.json --policy nimbus.wasm").exits(1).says("error[autoscaler-reverted]").says("7 nodes → 2");
}

#[test]
fn a_1_0_0_component_checks_asks_about_the_source_and_fixes() {
    let (dir, arguments) = (with_component(), "plan.json --no-builtin --policy nimbus.wasm");
    let report = dir.report(arguments);
    assert_eq!(
        lines(&report["findings"], &["severity", "rule", "attribute", "message", "help"]),
        [
            "warning | nimbus-answers | name | set: Answer::Yes, ignored: Answer::No, planned as set: Answer::Yes | ignore the name",
            "note | nimbus-sizes | elastic[0].ceiling | nimbus: 7 → 2 within 1..10 | ",
        ]
    );
    assert_eq!(report["findings"][1]["location"], json!({"file": "main.tf", "line": 8, "column": 5}));
    assert_eq!(report["findings"][1]["one_off"], true);
    dir.run(&format!("fix {arguments}")).succeeds().says("fixed: nimbus-answers");
    dir.replace("main.tf", "ignore_changes = [name]", "ignore_changes = [workers]");
    dir.run(&format!("check {arguments}")).succeeds().says("ignored: Answer::Yes");
}

#[test]
fn a_1_0_0_component_logs() {
    let (dir, check) = (with_component(), "check plan.json --no-builtin --policy nimbus.wasm --debug");
    dir.run(check).succeeds().says("nimbus: asking about nimbus_worker_pool.web");
    dir.write("plan.json", dir.read("plan.json").replace(r#""name": "web""#, r#""name": "panic""#));
    dir.run(check).refuses("asked to panic");
}

#[test]
fn a_version_1_lock_file() {
    let dir = with_repository();
    let lock = dir.read("poolguard.lock");
    dir.run("check inputs/plan.json").exits(1).says("from bundle acme@1.0.0");
    assert_eq!(dir.read("poolguard.lock"), lock);
    dir.sh("rm poolguard.lock && poolguard check inputs/plan.json").refuses("status 404");
}

#[test]
fn a_configuration_with_every_key() {
    let dir = with_repository();
    let report = dir.report("inputs");
    assert_eq!(
        lines(&report["findings"], &["severity", "rule", "address"]),
        [
            "error | main.deny | ",
            "warning | team.warn | ",
            "note | nimbus-answers | nimbus_worker_pool.web",
            "warning | autoscaler-reverted | nimbus_worker_pool.web",
            "note | nimbus-sizes | nimbus_worker_pool.web",
            "warning | count-not-ignored | Nodegroup/expired"
        ]
    );
    assert_eq!(
        lines(&report["waived"], &["address", "reason"]),
        ["Nodegroup/baselined | in the baseline", "Nodegroup/waived | No autoscaler here yet"]
    );
    assert_eq!(report["summary"]["failing"], 4);
    // Rego reads every object, so the chart's template is not checked. The changelog has the way out.
    assert_eq!(lines(&report["errors"], &["rule", "input"]), ["not-checked | inputs/chart/templates/map.yaml"]);
    dir.run("check inputs/plan.json inputs/pools.yaml")
        .exits(1)
        .says("from the data file")
        .says("expired on 2020-01-31");

    let limits = Config::read(dir.path("poolguard.toml")).unwrap().limits;
    assert_eq!((limits.timeout_seconds, limits.memory_mib), (20, 128));
    dir.replace("team.rego", "warn", "deny").run("check inputs").refuses("altered after it was signed");
}

/// Such as `.findings[].location.line: number`.
fn collect_keys(value: &Value, path: &str, keys: &mut BTreeSet<String>) {
    match value {
        Value::Object(entries) => {
            for (key, value) in entries {
                collect_keys(value, &format!("{path}.{key}"), keys);
            }
        }
        Value::Array(items) => {
            for item in items {
                collect_keys(item, &format!("{path}[]"), keys);
            }
        }
        Value::String(_) => _ = keys.insert(format!("{path}: string")),
        Value::Number(_) => _ = keys.insert(format!("{path}: number")),
        Value::Bool(_) => _ = keys.insert(format!("{path}: boolean")),
        Value::Null => _ = keys.insert(format!("{path}: null")),
    }
}

#[test]
fn a_version_1_report_keeps_each_key_and_its_type() {
    let dir = with_repository();
    // State is among the files that a search still lists as skipped.
    dir.write("inputs/state.json", r#"{"version": 4, "serial": 1, "lineage": "x"}"#);
    let report = dir.report("inputs missing.json");
    let (mut stored, mut today) = (BTreeSet::new(), BTreeSet::new());
    collect_keys(&dir.read_json("report.json"), "", &mut stored);
    collect_keys(&report, "", &mut today);
    assert_eq!(report["version"], 1);
    assert_eq!(&stored - &today, BTreeSet::new(), "readers of version 1 rely on these");
}
