//! `poolguard new`, `build` and `test`, as far as they go with no toolchain.

use crate::support::Dir;
use crate::support::authoring::one_rule_covers_every_cloud;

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
