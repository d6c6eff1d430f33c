//! The Data API of `poolguard serve`, with real clients and certificates.

use std::fs;

use serde_json::json;

use crate::installed::{curl, make_certificates};
use crate::support::daemon::Server;
use crate::support::{Dir, case_inputs, placeless_findings};

#[test]
fn opas_own_client_gets_the_decisions() {
    let dir = Dir::with_request();
    dir.write("p.rego", "package team\nversion := input.terraform_version\n");
    let server = Server::start(&dir, "--policy p.rego");
    let expected = json!({
        "allow": false,
        "deny": ["[autoscaler-reverted] aws_eks_node_group.workers: this apply undoes the autoscaler: 7 nodes → 2"],
        "warn": [],
        "allowsNamespace": true,
        "version": dir.read_json("plan.json")["terraform_version"],
        "unknownPath": "rejected",
    });
    assert_eq!(dir.node("opa-client.mjs", &server.url).succeeds().json(), expected);
}

#[test]
fn with_tls_a_client_needs_both_its_certificate_and_the_token() {
    let dir = Dir::with_request();
    make_certificates(&dir);
    let server = Server::start(
        dir.write("token", "made-up\n"),
        "--token-file token --tls-cert server.pem --tls-key server.key --tls-client-ca ca.pem",
    );
    let status = |options: &str| {
        curl(&dir, &format!("--cacert ca.pem {options} --data-binary @request {}/v1/data/poolguard", server.url)).0
    };
    assert_eq!(status("--oauth2-bearer made-up"), 0);
    assert_eq!(status("--cert client.pem --key client.key --oauth2-bearer wrong"), 401);
    assert_eq!(status("--cert client.pem --key client.key --oauth2-bearer made-up"), 200);
}

#[test]
fn each_yaml_case_gives_the_same_findings_when_conftest_converts_it() {
    let dir = Dir::new().using("peers");
    let server = Server::start(&dir, "");
    for input in case_inputs().into_iter().filter(|input| input.ends_with("manifest.yaml")) {
        dir.write("manifest.yaml", fs::read(&input).unwrap());
        let converted = dir.sh("conftest parse manifest.yaml").succeeds().stdout;
        let (_, answer) = server.ask("poolguard/report", &format!(r#"{{"input": {converted}}}"#));
        assert_eq!(
            placeless_findings(&answer["result"]),
            placeless_findings(&dir.report("manifest.yaml")),
            "{input:?}"
        );
    }
}
