//! From an empty directory to a team's own rule, in each language.

use crate::support::{Dir, project, rules};

fn one_rule_covers_every_cloud(dir: &Dir, language: &str, rule: &str) {
    dir.run(&format!("new 'My Rules' --lang {language}")).succeeds().says("`my-rules`");
    dir.run("build 'My Rules'").succeeds();
    dir.run("test 'My Rules'").succeeds().says("ok    cases/too-large");
    dir.write("poolguard.toml", "settings.my-rules.max_nodes = 3");
    for case in [
        "plans/report-004-node-count-ignored",
        "plans/eks-desired-size-reverted",
        "manifests/report-gke-late-init-as-written",
    ] {
        dir.copy(&project("policies/node-pools/cases").join(case), case);
        let finding = &dir.report(&format!("{case} --no-builtin --policy 'My Rules'"))["findings"][0];
        assert_eq!((&finding["rule"], &finding["bundle"]), (&rule.into(), &"my-rules@0.1.0".into()), "{case}");
        assert!(
            finding["message"].as_str().unwrap().ends_with("the limit is 3") && finding["location"].is_object(),
            "{finding}"
        );
    }
}

#[test]
fn in_rust() {
    one_rule_covers_every_cloud(&Dir::new().using("wasm"), "rust", "pool-too-large");
}

#[test]
fn in_rego() {
    one_rule_covers_every_cloud(&Dir::new(), "rego", "main.deny_pool_too_large");
}

#[test]
fn in_javascript() {
    one_rule_covers_every_cloud(&Dir::new().using("node"), "js", "pool-too-large");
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
    dir.run("test p")
        .succeeds()
        .says("ok    main.test_allows_the_limit")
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
