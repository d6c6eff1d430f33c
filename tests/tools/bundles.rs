//! Bundles, beside real minisign and tar.

use crate::support::Dir;

#[test]
fn minisign_and_poolguard_verify_each_other() {
    let dir = Dir::with_bundle().using("registry");
    dir.sh("export POOLGUARD_KEY_PASSWORD=made-up; poolguard bundle keygen && poolguard bundle sign bundle.tar.gz")
        .succeeds();
    dir.sh("minisign -V -p poolguard.pub -m bundle.tar.gz").succeeds();
    dir.sh("minisign -G -W -p their.pub -s their.key && minisign -S -s their.key -m bundle.tar.gz").succeeds();
    dir.run("bundle verify bundle.tar.gz --public-key their.pub").succeeds().says("verified");
    dir.run("bundle verify bundle.tar.gz --public-key poolguard.pub").refuses("by another key");
    dir.sh("poolguard bundle sign bundle.tar.gz --secret-key their.key && minisign -V -p their.pub -m bundle.tar.gz")
        .succeeds();
}

#[test]
fn an_opa_bundle_loads_as_it_is() {
    let dir = Dir::with_plan();
    dir.write("opa/.manifest", r#"{"revision": "1"}"#).write("opa/a/b/data.json", r#"{"words": "from OPA"}"#);
    dir.write("opa/x/p.rego", "package main\nwarn contains data.a.b.words");
    dir.sh("tar -czf opa.tar.gz -C opa . && poolguard check plan.json --policy opa.tar.gz")
        .exits(1)
        .says("warning[main.warn]: from OPA");
}
