//! Bundles in a real OCI registry on loopback.

use crate::installed::start_registry;
use crate::support::Dir;

#[test]
fn the_lock_holds_when_the_tag_moves_and_the_registry_stops() {
    let dir = Dir::with_bundle();
    let (registry, address) = start_registry(&dir, "");
    let reference = format!("oci://{address}/team/acme:1");
    let push = format!(
        "poolguard bundle build acme && poolguard bundle sign bundle.tar.gz && poolguard bundle push bundle.tar.gz {reference} --plain-http"
    );
    dir.sh(&format!("poolguard bundle keygen && {push}")).succeeds();
    dir.run(&format!("check plan.json --policy {reference}")).refuses("--plain-http");
    dir.write(
        "poolguard.toml",
        format!("policies = ['{reference}']\nplain_http = ['{address}']\npublic_key = 'poolguard.pub'\n"),
    );
    assert_eq!(dir.sh("seq 8 | xargs -P 8 -I{} poolguard check plan.json | grep -c 'too large'").stdout, "8\n");
    assert!(dir.read("poolguard.lock").contains(&format!("version = 1\n\n[bundles]\n\"{reference}\" = \"sha256:")));

    dir.write("acme/acme/data.yaml", "words: second edition").sh(&push).succeeds();
    dir.sh("rm -r .cache && poolguard check plan.json").exits(1).says("too large");
    dir.run("bundle update").succeeds().says(" -> sha256:");

    drop(registry);
    dir.run("check plan.json").exits(1).says("second edition");
    dir.sh("for blob in .cache/blobs/*; do echo >> $blob; done; poolguard check plan.json")
        .refuses("does not match its digest");
    dir.sh("rm -r .cache && poolguard check plan.json").refuses("could not be reached");
}

#[test]
fn a_password_comes_from_dockers_configuration_or_helper_and_is_never_printed() {
    let dir = Dir::with_bundle();
    // The bcrypt hash of "made-up-password".
    dir.write("htpasswd", "team:$2y$05$9jgjH/L1TlOlIC5W62vsje.diWt/PfiG7cnO.E4a7NrZwhzOEBdYW\n");
    let (_registry, address) = start_registry(&dir, "auth: {htpasswd: {realm: test, path: htpasswd}}");
    let reference = format!("oci://{address}/acme:1 --plain-http");
    let push = format!("bundle push bundle.tar.gz {reference}");
    dir.run(&push).refuses("docker login");
    let store = |password: &str| {
        let auth = dir.sh(&format!("printf team:{password} | base64")).stdout;
        dir.write(".docker/config.json", format!(r#"{{"auths": {{"{address}": {{"auth": "{}"}}}}}}"#, auth.trim()))
    };
    store("wrong-password").run(&push).refuses("docker login").omits("wrong-password");
    store("made-up-password").run(&push).succeeds().omits("made-up-password");

    dir.write(".docker/config.json", r#"{"credsStore": "test"}"#);
    dir.write(
        "docker-credential-test",
        "#!/bin/sh\ncat > /dev/null\necho '{\"Username\": \"team\", \"Secret\": \"made-up-password\"}'",
    );
    dir.sh(&format!(
        "chmod +x docker-credential-test && PATH=$PWD:$PATH poolguard bundle pull -o got.tar.gz {reference}"
    ))
    .succeeds();
    dir.sh("cmp got.tar.gz bundle.tar.gz").succeeds();
}

#[test]
fn oras_and_poolguard_read_each_others_artifacts() {
    let dir = Dir::with_bundle().using("peers");
    let (_registry, address) = start_registry(&dir, "");
    dir.run(&format!("bundle push bundle.tar.gz oci://{address}/acme:1 --plain-http")).succeeds();
    dir.sh(&format!("oras pull --plain-http {address}/acme:1 -o got && cmp got/bundle.tar.gz bundle.tar.gz"))
        .succeeds();

    dir.write("config", "{}").sh("cp $PROJECT/policies/dist/node-pools.wasm p.wasm").succeeds();
    dir.sh(&format!("oras push --plain-http {address}/wasm:1 --config config:application/vnd.wasm.config.v0+json p.wasm:application/wasm")).succeeds();
    dir.run(&format!("check plan.json --no-builtin --plain-http --policy oci://{address}/wasm:1"))
        .exits(1)
        .says("autoscaler-reverted");
}
