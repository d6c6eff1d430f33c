//! The Data API of `poolguard serve`.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::support::Dir;
use crate::support::daemon::{Server, read_answer, wait_for};

const ALLOW: &str = "/v1/data/poolguard/allow";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// The status, with the error's code or else the result.
fn outcome((status, body): (u16, String)) -> String {
    let body: Value = serde_json::from_str(&body).unwrap();
    format!("{status} {}", body.get("code").unwrap_or(&body["result"]))
}

#[test]
fn what_cannot_be_decided_is_never_an_allow() {
    let dir = Dir::with_request();
    let (server, request) = (Server::start(&dir, "--max-body-mib 1"), dir.read_bytes("request"));
    let post = |path: &str, body: &[u8]| outcome(server.request("POST", path, "", body));
    for body in
        ["", "{", "{}", r#"{"input": null}"#, r#"{"input": {}}"#, r#"{"input": []}"#, r#"{"input": "plan.json"}"#]
    {
        assert_eq!(post(ALLOW, body.as_bytes()), "400 \"invalid_parameter\"", "{body}");
    }
    assert_eq!(outcome(server.get(ALLOW)), "400 \"invalid_parameter\"");
    assert_eq!(post("/v1/data/poolguard/alow", &request), "404 \"undefined_document\"");
    let post_gzip = |body: &[u8]| outcome(server.request("POST", ALLOW, "Content-Encoding: gzip\r\n", &gzip(body)));
    assert_eq!(post_gzip(&request), "200 false");
    assert_eq!(post_gzip(&vec![0; 2 << 20]), "413 \"invalid_parameter\"");
}

#[test]
fn a_request_reads_no_file_and_leaves_no_value_in_the_records() {
    let dir = Dir::with_request();
    let server = Server::start(&dir, "--decision-log decisions");
    let (_, answer) = server.ask("poolguard/report", &dir.read("request"));
    assert_eq!(answer["result"]["findings"][0].get("location"), Some(&Value::Null));
    assert_eq!(dir.read_json("decisions")["findings"], json!([{"rule": "autoscaler-reverted", "severity": "error"}]));
    let records = dir.read("decisions") + &server.get("/metrics").1;
    assert!(records.contains(r#"poolguard_decisions_total{api="data",outcome="denied"} 1"#), "{records}");
    assert!(!records.contains("workers"), "{records}");
}

#[test]
fn beyond_loopback_it_needs_a_token() {
    let dir = Dir::with_request();
    dir.run("serve --addr 0.0.0.0:0").refuses("is not loopback");
    dir.write("token", "\n").run("serve --token-file token").refuses("token is empty");
    let server = Server::start(dir.write("token", "made-up\n"), "--token-file token");
    let status =
        |headers: &str| server.request("POST", ALLOW, headers, br#"{"input": {"apiVersion": "v1", "kind": "Pod"}}"#).0;
    assert_eq!(status(""), 401);
    assert_eq!(status("Authorization: Bearer wrong\r\n"), 401);
    assert_eq!(status("Authorization: Bearer made-up\r\n"), 200);
}

#[test]
fn a_reload_keeps_the_old_policies_if_the_new_are_broken() {
    let dir = Dir::with_request();
    let server = Server::start(dir.write("p.rego", "package team\nedition := 1"), "--policy p.rego");
    for (policy, logged) in
        [("package team\nedition := 2", "reloaded"), ("package team\nedition := :=", "old policies stay")]
    {
        dir.write("p.rego", policy);
        server.daemon.signal("HUP");
        wait_for(logged, || dir.read("server.log").contains(logged).then_some(()));
        assert_eq!(server.ask("team/edition", &dir.read("request")), (200, json!({"result": 2})));
    }
}

#[test]
fn health_answers_while_a_policy_spins_and_sigterm_drains() {
    let dir = Dir::with_request().with_guest("spin");
    let mut server = Server::start(&dir, "");
    let (mut spinning, body) = (server.connect(), dir.read("request"));
    write!(spinning, "POST {ALLOW} HTTP/1.1\r\nHost: x\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    assert_eq!(server.get("/health"), (200, "{}".into()));
    server.daemon.signal("TERM");
    let (status, answer) = read_answer(spinning);
    assert!(status == 500 && answer.contains("it passed its time limit of 3 s"), "{status} {answer}");
    assert_eq!(server.daemon.exit_code(), Some(0));
}

#[test]
fn slow_clients_are_cut_off() {
    let dir = Dir::new();
    let server = Server::start(&dir, "");
    let (mut silent, mut slow) = (server.connect(), server.connect());
    write!(slow, "POST {ALLOW} HTTP/1.1\r\nHost: x\r\nContent-Length: 100\r\n\r\n{{").unwrap();
    assert_eq!(read_answer(slow).0, 408);
    assert_eq!(silent.read(&mut [0]).unwrap(), 0, "a client that sends nothing gets no answer");
}

#[test]
fn a_body_is_limited_by_what_it_becomes() {
    let dir = Dir::with_request();
    let server = Server::start(&dir, "--max-body-mib 8");
    let status = |input: Value| {
        let body = gzip(json!({"input": input}).to_string().as_bytes());
        server.request("POST", ALLOW, "Content-Encoding: gzip\r\n", &body).0
    };
    let holding = |values: Value| json!({"apiVersion": "v1", "kind": "ConfigMap", "values": values});
    assert_eq!(status(holding(vec![json!({"a": 0}); 200_000].into())), 413);
    assert_eq!(status(holding(vec![json!({}); 300_000].into())), 413);
    assert_eq!(status(holding(vec![0; 3_000_000].into())), 413);
    assert_eq!(status(holding(vec![0; 100_000].into())), 200);

    let mut plan = dir.read_json("plan.json");
    let mut other = plan["resource_changes"][0].clone();
    other["type"] = "aws_instance".into();
    let room = (8 << 20) - plan.to_string().len() - 100;
    let copies = vec![other.clone(); room / (other.to_string().len() + 1)];
    plan["resource_changes"].as_array_mut().unwrap().extend(copies);
    assert_eq!(status(plan), 200, "a plan of the largest size goes through");
}
