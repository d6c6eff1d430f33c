//! Writing a policy in the languages that need a toolchain.

use crate::support::authoring::one_rule_covers_every_cloud;
use crate::support::{Dir, project, rules};

#[test]
fn in_rust() {
    one_rule_covers_every_cloud(&Dir::new().using("wasm"), "rust", "pool-too-large");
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
