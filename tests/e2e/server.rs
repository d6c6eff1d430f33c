//! The Data API of `poolguard serve`.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::json;

use crate::support::Dir;
use crate::support::daemon::{Server, curl, make_certificates, wait_for};

/// Holds `request`, whose input is a plan with one error.
fn with_request() -> Dir {
    let dir = Dir::with_plan();
    dir.write("request", json!({"input": dir.read_json("plan.json")}).to_string());
    dir
}

fn connect(server: &Server) -> TcpStream {
    TcpStream::connect(server.url.trim_start_matches("http://")).unwrap()
}

/// Everything up to the connection's end.
fn rest(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

#[test]
fn opas_own_client_gets_the_decisions() {
    let dir = with_request();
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
fn what_cannot_be_decided_is_never_an_allow() {
    let dir = with_request();
    let server = Server::start(&dir, "--max-body-mib 1");
    let post = |path: &str, options: &str| {
        let (status, body) = curl(&dir, &format!("{options} {}/v1/data/{path}", server.url));
        format!("{status} {}", body.get("code").unwrap_or(&body["result"]))
    };
    for body in [
        "''",
        "{",
        "{}",
        "'{\"input\": null}'",
        "'{\"input\": {}}'",
        "'{\"input\": []}'",
        "'{\"input\": \"plan.json\"}'",
    ] {
        assert_eq!(post("poolguard/allow", &format!("--data-binary {body}")), "400 \"invalid_parameter\"", "{body}");
    }
    assert_eq!(post("poolguard/allow", ""), "400 \"invalid_parameter\"");
    assert_eq!(post("poolguard/alow", "--data-binary @request"), "404 \"undefined_document\"");
    dir.sh("gzip -k request && head -c 5000000 /dev/zero | gzip > bomb.gz").succeeds();
    assert_eq!(post("poolguard/allow", "-H 'Content-Encoding: gzip' --data-binary @request.gz"), "200 false");
    assert_eq!(
        post("poolguard/allow", "-H 'Content-Encoding: gzip' --data-binary @bomb.gz"),
        "413 \"invalid_parameter\""
    );
}

#[test]
fn a_request_reads_no_file_and_leaves_no_value_in_the_records() {
    let dir = with_request();
    let server = Server::start(&dir, "--decision-log decisions");
    let (_, answer) = curl(&dir, &format!("--data-binary @request {}/v1/data/poolguard/report", server.url));
    assert!(answer["result"]["findings"][0]["location"].is_null());
    assert_eq!(dir.read_json("decisions")["findings"], json!([{"rule": "autoscaler-reverted", "severity": "error"}]));
    let records = dir.sh(&format!("cat decisions && curl --silent {}/metrics", server.url));
    records.says(r#"poolguard_decisions_total{api="data",outcome="denied"} 1"#).omits("workers");
}

#[test]
fn beyond_loopback_it_needs_a_token_or_client_certificates() {
    let dir = with_request();
    dir.run("serve --addr 0.0.0.0:0").refuses("is not loopback");
    dir.write("token", "\n").run("serve --token-file token").refuses("token is empty");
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
fn a_reload_keeps_the_old_policies_if_the_new_are_broken() {
    let dir = with_request();
    let server = Server::start(dir.write("p.rego", "package team\nedition := 1"), "--policy p.rego");
    for (policy, logged, edition) in
        [("package team\nedition := 2", "reloaded", 2), ("package team\nedition := :=", "old policies stay", 2)]
    {
        dir.write("p.rego", policy);
        server.daemon.signal("HUP");
        wait_for(logged, || dir.read("server.log").contains(logged).then_some(()));
        assert_eq!(
            curl(&dir, &format!("--data-binary @request {}/v1/data/team/edition", server.url)),
            (200, json!({"result": edition}))
        );
    }
}

#[test]
fn health_answers_while_a_policy_spins_and_sigterm_drains() {
    let dir = with_request().with_guest("spin");
    let mut server = Server::start(&dir, "");
    let (mut spinning, body) = (connect(&server), dir.read("request"));
    write!(
        spinning,
        "POST /v1/data/poolguard/allow HTTP/1.1\r\nHost: x\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
    .unwrap();
    assert_eq!(curl(&dir, &format!("{}/health", server.url)), (200, json!({})));
    server.daemon.signal("TERM");
    let answer = rest(spinning);
    assert!(answer.starts_with("HTTP/1.1 500") && answer.contains("time limit"), "{answer}");
    assert_eq!(server.daemon.exit_code(), Some(0));
}

#[test]
fn slow_clients_are_cut_off() {
    let dir = Dir::new();
    let server = Server::start(&dir, "");
    let (silent, mut slow) = (connect(&server), connect(&server));
    write!(slow, "POST /v1/data/poolguard/allow HTTP/1.1\r\nHost: x\r\nContent-Length: 100\r\n\r\n{{").unwrap();
    assert!(rest(slow).starts_with("HTTP/1.1 408"));
    assert!(!rest(silent).contains("200"));
}
