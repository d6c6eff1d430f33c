//! JSON manifests are read with no tree, and must mean what they would as YAML.

use serde_json::{Value, json};

use crate::support::{Dir, placeless_findings, rules};

fn pool(name: &str) -> Value {
    let bound = |end| format!("cluster.x-k8s.io/cluster-api-autoscaler-node-group-{end}-size");
    json!({
        "apiVersion": "cluster.x-k8s.io/v1beta1",
        "kind": "MachineDeployment",
        "metadata": {"name": name, "annotations": {bound("min"): "2", bound("max"): "10"}},
        "spec": {"clusterName": "east", "replicas": 3},
    })
}

#[test]
fn a_large_list_gives_what_yaml_gives_and_is_fixed_in_place() {
    let other = json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {"text": "\"x\\".repeat(4000)}});
    let mut items: Vec<_> = (0..60).flat_map(|n| [pool(&format!("p{n}")), other.clone()]).collect();
    items[2]["status"] = json!({"replicas": 3});
    items[4]["status"] = json!({"observedGeneration": 0, "phase": "", "conditions": [{}]});
    items[6]["metadata"]["annotations"]["poolguard/ignore"] = "count-not-ignored known".into();
    let list = format!("{:#}", json!({"apiVersion": "v1", "kind": "List", "items": items}));
    let dir = Dir::new();
    dir.write("list.json", &list).write("list.yaml", format!("# YAML\n{list}"));
    let (from_json, from_yaml) = (dir.report("list.json"), dir.report("list.yaml"));
    assert_eq!(rules(&from_json).len(), 59);
    assert_eq!(placeless_findings(&from_json), placeless_findings(&from_yaml));
    for finding in from_json["findings"].as_array().unwrap() {
        let line = finding["location"]["line"].as_u64().unwrap() as usize;
        assert_eq!(list.lines().nth(line - 1).unwrap().trim(), r#""replicas": 3"#);
    }
    dir.run("fix list.json").succeeds();
    let left = dir.report("list.json");
    assert_eq!(rules(&left).len(), 1, "{left}");
    assert_eq!(left["findings"][0]["address"], "MachineDeployment/p1", "only a live object is not edited");
    assert_eq!(dir.read_json("list.json")["items"][1], other);
}

#[test]
fn the_last_of_repeated_keys_counts() {
    let dir = Dir::new();
    let with = |keys| pool("web").to_string().replace(r#""replicas":3"#, keys);
    assert_eq!(rules(&dir.write("a.json", with(r#""replicas":null,"replicas":3"#)).report("a.json")).len(), 1);
    assert_eq!(rules(&dir.write("a.json", with(r#""replicas":3,"replic\u0061s":null"#)).report("a.json")).len(), 0);
}

#[test]
fn what_is_passed_over_must_still_be_readable() {
    let dir = Dir::new();
    let check = |value: &str| {
        dir.write("a.json", format!(r#"{{"apiVersion": "v1", "kind": "Pod", "x": {value}}}"#)).run("check a.json")
    };
    let nested = |levels| format!("{}0{}", "[".repeat(levels), "]".repeat(levels));
    check(&nested(118)).succeeds();
    check(&nested(119)).refuses("nested deeper");
    check(r#"["\ud800"]"#).refuses("broken `\\u` escape");
    check("[1e999]").refuses("out of range");
}

#[test]
fn a_secret_is_found_anywhere_however_it_is_spelt() {
    for kind in ["Secret", r"\u0053ecret"] {
        let secret = format!(r#"{{"kind": "{kind}", "stringData": {{"key": "CANARY-1234567890"}}}}"#);
        let dir = Dir::new();
        dir.write("p.rego", "package main\ndeny contains json.marshal(input) if input.kind == \"Wrapper\"");
        dir.write("a.json", format!(r#"{{"apiVersion": "a/v1", "kind": "Wrapper", "spec": {{"of": [{secret}]}}}}"#));
        dir.run("check a.json -p p.rego").exits(1).says("(sensitive)").omits("CANARY");
    }
}

#[test]
fn a_list_of_millions_is_refused() {
    let list = format!(r#"{{"apiVersion": "v1", "kind": "PodList", "items": [{}0]}}"#, "0,".repeat(2_000_000));
    Dir::new().write("a.json", list).run("check a.json").refuses("limit of 2000000 items");
}

#[test]
fn a_list_is_read_however_its_kind_is_spelt() {
    let dir = Dir::new();
    for kind in ["List", "LIST", "Lsit"] {
        let list =
            format!("apiVersion: v1\nkind: {kind}\nitems:\n- {}", crate::support::INVERTED.replace('\n', "\n  "));
        dir.write("list.yaml", list).run("check list.yaml").exits(1).says("invalid-bounds");
    }
}
