//! The built-in policy, tested by the command that tests any policy.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Dir, cases, project};

#[test]
fn every_case_matches_and_every_rule_fires() {
    let passed = format!("{} passed, 0 failed", cases::all().len());
    Dir::new().run("test --builtin $PROJECT/policies/node-pools").succeeds().says(&passed).omits("no case fires");
}

#[test]
fn every_provider_has_a_flagged_pool_and_a_clean_one() {
    let listed = Dir::new().run("rules --format json").json();
    let providers = listed["providers"].as_array().unwrap();
    let mut seen = BTreeSet::new();
    for case in cases::all() {
        let dir = case.copy();
        let (pools, report) =
            (dir.run(&format!("pools --format json {}", case.arguments)), dir.report(&case.arguments));
        for pool in pools.json()["pools"].as_array().unwrap() {
            let mut findings = report["findings"].as_array().unwrap().iter();
            let is_flagged = findings.any(|found| found["severity"] != "note" && found["address"] == pool["address"]);
            for provider in providers {
                if provider["types"].as_array().unwrap().iter().any(|kind| is_of_type(&dir, pool, kind)) {
                    seen.insert((provider["name"].as_str().unwrap(), is_flagged));
                }
            }
        }
    }
    // These only say what could not be read.
    let names = providers.iter().map(|provider| provider["name"].as_str().unwrap());
    let names = names.filter(|name| !["Anything else", "Terraform source"].contains(name));
    let missing: Vec<_> =
        names.flat_map(|name| [(name, true), (name, false)]).filter(|it| !seen.contains(it)).collect();
    assert!(missing.is_empty(), "no case has a pool of these that is flagged (true) or clean (false): {missing:?}");
}

fn is_of_type(dir: &Dir, pool: &Value, kind: &Value) -> bool {
    let [address, input, kind] = [&pool["address"], &pool["input"], kind].map(|text| text.as_str().unwrap());
    match kind.split_once('/') {
        Some((group, kind)) => address.starts_with(&format!("{kind}/")) && dir.read(input).contains(group),
        None => address.contains(&format!("{kind}.")),
    }
}

#[test]
fn the_committed_components_hold_no_local_path() {
    for component in [
        "policies/dist/node-pools.wasm",
        "policies/dist/rego.wasm",
        "tests/guest/guest.wasm",
        "tests/stored/v1/nimbus.wasm",
    ] {
        let bytes = std::fs::read(project(component)).unwrap();
        for path in ["/home/", "/root/", "/tmp/", "/Users/", "registry/src"] {
            assert_eq!(memchr::memmem::find(&bytes, path.as_bytes()), None, "{component} holds `{path}`");
        }
    }
}

#[test]
fn pools_lists_counts_bounds_and_owner() {
    let run = Dir::with_plan().run("pools plan.json").succeeds();
    let row: Vec<_> = run.stdout.lines().nth(1).unwrap().split_whitespace().collect();
    assert_eq!(row, ["aws_eks_node_group.workers", "eks", "update", "7", "2", "2..10", "both", "plan.json"]);
}

#[test]
fn a_pool_of_an_unknown_type_gets_a_note() {
    let dir = Dir::with_plan();
    dir.write("plan.json", dir.read("plan.json").replace("aws_eks_node_group", "acme_node_pool"));
    dir.run("pools plan.json").succeeds().says("acme_node_pool.workers looks like a pool");
    dir.run("check plan.json").succeeds().says("note[unknown-pool-type]");
}

#[test]
fn a_masked_list_hides_no_pool_in_silence() {
    let check_with_masked = |case, list: &str| {
        let dir = Dir::with_case(case);
        dir.edit_json("plan.json", |plan| {
            for entry in plan["resource_changes"].as_array_mut().unwrap() {
                entry["change"]["after_sensitive"][list] = true.into();
            }
        });
        dir.run("check plan.json").succeeds()
    };
    let groups = check_with_masked("plans/asg-tagged", "tag").says("with no pools: 5 notes");
    assert_eq!(groups.stdout.matches("note[unknown-pool-type]: `aws_autoscaling_group` looks like").count(), 1);
    assert_eq!(groups.stdout.matches("aws_autoscaling_group.").count(), 5);
    check_with_masked("plans/report-000-scaled-up-then-reverted", "node_pools")
        .says("note[count-not-ignored]: pool `node_pools[0]`: the count is enforced")
        .says("whether the pool is autoscaled is not known yet")
        .says("with 1 pool: 2 notes");
}

#[test]
fn explain_shows_a_rule_or_suggests_one() {
    Dir::new().run("explain min-above-live").succeeds().says("An update raises the minimum");
    Dir::new().run("explain pool-destory").refuses("did you mean `pool-destroy`?");
}
