//! Writing a policy in the languages that need a toolchain.

use serde_json::{Value, json};

use crate::support::authoring::one_rule_covers_every_cloud;
use crate::support::{Dir, project, rules};

#[test]
fn in_rust() {
    one_rule_covers_every_cloud(&Dir::new().using("wasm"), "rust", "pool-too-large");
}

#[test]
fn rust_sees_the_whole_pool_and_its_cluster() {
    let dir = Dir::new().using("wasm");
    let policy = r#"use poolguard_sdk::{Policy, Rule, Severity, json};
        const RULES: &[Rule] = &[
            Rule::for_pools("pool", Severity::Error, |pool, _| Some(pool.finding(json!(pool.whole()).to_string()))),
            Rule::for_pools("max", Severity::Error, |pool, _| Some(pool.finding(json!(pool.max().known()).to_string()))),
            Rule::for_clusters("cluster", Severity::Error, |pool, all, _| Some(pool.finding(json!(all).to_string()))),
            Rule::for_runs("run", Severity::Error, |pool, all, _| Some(pool.finding(json!(all).to_string()))),
        ];
        poolguard_sdk::export!(Policy::new("echo").rules(RULES));"#;
    dir.run("new echo").succeeds();
    dir.write("echo/src/lib.rs", policy).sh("rm echo/poolguard-bundle.toml && poolguard build echo").succeeds();
    dir.copy(&project("docs/example"), "in/eks").copy(&project("policies/examples/cases/size-unknown"), "in/gke");
    let pools = dir.run("pools in --format json").json()["pools"].take();
    let report = dir.report("in --no-builtin --policy echo");
    let said = |rule: &str| -> Value {
        let findings = report["findings"].as_array().unwrap().iter().filter(|finding| finding["rule"] == rule);
        findings.map(|finding| serde_json::from_str::<Value>(finding["message"].as_str().unwrap()).unwrap()).collect()
    };
    assert_eq!(said("pool"), pools);
    assert_eq!(said("max"), json!([10, null]));
    assert_eq!(said("cluster"), json!([[pools[0]], [pools[1]]]));
    assert_eq!(said("run"), json!([pools]));
}

#[test]
fn in_javascript() {
    one_rule_covers_every_cloud(&Dir::new().using("node"), "js", "pool-too-large");
}

#[test]
fn an_added_provider_is_covered_by_the_built_in_rules() {
    let dir = Dir::new().using("wasm");
    dir.copy(&project("policies/examples/provider/cases"), "cases")
        .run("build $PROJECT/policies/examples/provider -o nimbus.wasm")
        .succeeds();
    dir.run("test --with-builtin").succeeds().says("2 passed");
    assert_eq!(rules(&dir.report("cases/reverted --policy nimbus.wasm")), ["autoscaler-reverted"]);
    dir.write("other/poolguard-bundle.toml", "format = 1\nname = 'other'\nversion = '1'\n");
    dir.sh("cp nimbus.wasm other && poolguard check cases --policy nimbus.wasm --policy other")
        .refuses("both claim the type");
}
