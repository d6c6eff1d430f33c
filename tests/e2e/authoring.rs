//! `poolguard new`, `build` and `test`, as far as they go with no toolchain.

use crate::support::authoring::one_rule_covers_every_cloud;
use crate::support::{Dir, PINNED, project};

#[test]
fn in_rego() {
    one_rule_covers_every_cloud(&Dir::new(), "rego", "main.deny_pool_too_large");
}

#[test]
fn a_missing_toolchain_gets_the_command_that_installs_it() {
    let dir = Dir::new();
    for (language, command) in [("rust", "sh.rustup.rs"), ("js", "npm install --prefix js")] {
        dir.run(&format!("new {language} --lang {language}")).succeeds();
        dir.sh(&format!("binary=$(command -v poolguard); PATH=/nowhere $binary build {language}")).refuses(command);
        dir.run(&format!("test {language}")).refuses("run `poolguard build");
    }
    dir.run("new rust").refuses("is not empty");
}

#[test]
fn test_shows_differences_and_updates_them() {
    let dir = Dir::new();
    dir.run("new p --lang rego").succeeds();
    dir.run("test p").succeeds().says("ok    main.test_allows_the_limit").omits("no case fires");
    dir.sh("rm -r p/cases/size-unknown && poolguard test p")
        .succeeds()
        .says("no case fires `main.warn_pool_size_unknown`");
    dir.replace("p/cases/too-large/manifest.yaml", "80", "90");
    dir.run("test p")
        .exits(1)
        .says("- missing    error[main.deny_pool_too_large] NodePool/prod/workers: the pool may grow to 80")
        .says("+ unexpected");
    dir.run("test p --update").succeeds().says("updated p/cases/too-large/expected.json");
    dir.run("test p").succeeds();
    dir.replace("p/policy_test.rego", "example(50)", "example(60)")
        .run("test p")
        .exits(1)
        .says("FAIL  main.test_allows_the_limit");
}

#[test]
fn the_examples_pass_their_cases() {
    for example in ["three-zones", "spot-taint", "machine-families", "cluster-quota"] {
        let dir = Dir::new();
        dir.copy(&project("policies/examples").join(example), ".").run("test").succeeds().omits("no case fires");
    }
}

#[test]
fn a_case_may_have_a_base_and_a_dump() {
    let dir = Dir::new();
    let policy = r#"package main
        deny contains sprintf("%s from %v, with %v nodes", [pool.action, pool.before.max, pool.live]) if {
            some pool in data.poolguard.pools
        }"#;
    let (earlier, live) = (PINNED.replace("10", "7"), PINNED.replace("10", "8") + "status:\n  replicas: 6\n");
    dir.write("policy.rego", policy)
        .write("cases/files/manifest.yaml", PINNED)
        .write("cases/files/before.yaml", &earlier)
        .write("cases/folders/new/manifest.yaml", PINNED)
        .write("cases/folders/old/manifest.yaml", &earlier)
        .write("cases/folders/live.yaml", live);
    dir.run("test --update").succeeds().says("2 passed");
    for case in ["files", "folders"] {
        dir.write(format!("cases/{case}/expected.json"), r#"{"findings": []}"#);
    }
    dir.run("test").exits(1).says("update from 7, with unknown nodes").says("update from 8, with 6 nodes");
}
