//! What Rego is given of plans in envelopes, of state and of mocks.

use serde_json::{Value, json};

use crate::support::{Dir, rules};

const ECHO: &str = r#"package main
    warn contains json.marshal(input)
    deny contains "weak" if walk(input, [_, "SECRET-password"])"#;

fn change() -> Value {
    let change =
        json!({"after": {"password": "SECRET-password", "size": "large"}, "after_sensitive": {"password": true}});
    json!({"address": "db.main", "change": change})
}

#[test]
fn state_and_mocks_are_masked_documents() {
    let values = json!({"password": "SECRET-password", "size": "large"});
    let resource = json!({"address": "db.main", "values": values, "sensitive_values": {"password": true}});
    let output = json!({"token": {"sensitive": true, "value": "SECRET-token"}});
    let provider = json!({"aws": {"expressions": {"secret_key": {"constant_value": "SECRET-key"}}}});
    let mock = json!({"resource_changes": [change()], "configuration": {"provider_config": provider}});
    let dir = Dir::new();
    dir.write("p.rego", ECHO);
    for document in [
        json!({"format_version": "1.0", "values": {"outputs": output, "root_module": {"resources": [resource]}}}),
        mock.clone(),
        json!({"format_version": "1.2", "resource_changes": [change()]}),
        json!({"mock": {"valid": mock, "invalid": {"inner": mock}}, "copy": "SECRET-password"}),
        json!({"plan": mock, "secret": {"kind": "Secret", "stringData": {"a": "SECRET"}}}),
        json!([mock]),
    ] {
        dir.write("input.json", document.to_string());
        for path in ["input.json", "."] {
            dir.run(&format!("check {path} -p p.rego")).exits(1).says("main.deny").says("large").omits("SECRET");
        }
    }
    // What cannot be read cannot be told from a secret.
    dir.write("input.json", json!({"mock": {"resource_changes": {"a": change()}}}).to_string());
    dir.run("check input.json -p p.rego").exits(1).says("main.deny").omits("SECRET");
}

#[test]
fn what_is_marked_is_masked_wherever_it_stands() {
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "stringData": {"a": "SECRET-password"}});
    let values = json!({"actions": ["create"], "after": {"manifest": secret}});
    let manifest =
        json!({"address": "kubernetes_manifest.a", "mode": "managed", "type": "kubernetes_manifest", "change": values});
    let plan = |changes: Value| json!({"format_version": "1.2", "planned_values": {}, "resource_changes": changes});
    let state_file =
        json!({"serial": 1, "lineage": "a", "outputs": {}, "resources": [{"attributes": {"a": "SECRET-password"}}]});
    let resource = json!({"values": {"a": "SECRET-password"}, "sensitive_values": {"a": true}});
    let dir = Dir::new();
    dir.write("p.rego", ECHO);
    let check = |document: Value| dir.write("input.json", document.to_string()).run("check input.json -p p.rego");
    check(plan(json!([manifest]))).exits(1).says("main.deny").omits("SECRET");
    check(json!({"resource_changes": [manifest]})).exits(1).says("main.deny").omits("SECRET");
    for part in [
        change(),
        secret,
        state_file,
        json!({"root_module": {"resources": [resource]}}),
        json!({"token": {"sensitive": true, "value": "SECRET-password"}}),
        json!([change()]).to_string().into(),
    ] {
        for document in [json!({"part": part}), json!({"plan": plan(json!([])), "part": part})] {
            check(document).says("main.warn").omits("SECRET");
        }
        check(json!({"resource_changes": [], "part": part})).says("main.warn").omits("SECRET");
    }
}

#[test]
fn a_plan_in_an_envelope_is_checked_as_a_plan() {
    let dir = Dir::with_plan();
    let builtin = dir.report("plan.json");
    assert!(!rules(&builtin).is_empty());
    for (key, run) in [("plan", "run"), ("tfplan", "tfrun")] {
        let mut plan = dir.read_json("plan.json");
        plan["output_changes"] =
            json!({"o": {"actions": ["create"], "after": "SECRET-password", "after_sensitive": true}});
        dir.write("sent.json", json!({key: plan, run: {"message": "SECRET-password"}}).to_string());
        let of_each = format!("some change in input.{key}.resource_changes");
        dir.write("p.rego", format!("{ECHO}\nviolation contains change.address if {of_each}"));
        let report = dir.report("sent.json -p p.rego");
        assert!(!report.to_string().contains("SECRET"));
        for rule in rules(&builtin).into_iter().chain(["main.deny", "main.violation"]) {
            assert!(rules(&report).contains(&rule), "{rule}");
        }
    }
}

#[test]
fn a_document_does_not_hide_pools_from_the_built_in_rules() {
    let dir = Dir::with_plan();
    dir.write("p.rego", "package main\nwarn contains \"seen\" if input.mock.a.resource_changes");
    dir.write("mocks.json", json!({"mock": {"a": dir.read_json("plan.json")}}).to_string());
    dir.run("check mocks.json -p p.rego").refuses("it holds a plan");
    dir.write("escaped.json", dir.read("mocks.json").replace("_node_group", "_\\u006eode_group"));
    dir.run("check escaped.json -p p.rego").refuses("it holds a plan");
    dir.run("check mocks.json -p p.rego --no-builtin").says("seen").omits("it holds a plan");
}

#[test]
fn a_providers_region_can_be_read() {
    let dir = Dir::with_plan();
    dir.edit_json("plan.json", |plan| {
        let settings = json!({"region": {"constant_value": "us-east-1"}, "token": {"constant_value": "SECRET"}});
        plan["configuration"]["provider_config"] = json!({"aws": {"expressions": settings}});
    });
    dir.write(
        "p.rego",
        "package main\ndeny contains input.configuration.provider_config.aws.expressions[_].constant_value",
    );
    dir.run("check plan.json -p p.rego").exits(1).says("main.deny]: us-east-1").omits("SECRET");
}
