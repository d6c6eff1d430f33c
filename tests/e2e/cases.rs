//! The built-in policy, tested by the command that tests any policy.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Dir, cases, project};

#[test]
fn every_case_matches_and_every_rule_fires() {
    let passed = format!("{} passed, 0 failed", cases::all().len());
    Dir::new().run("test --builtin $PROJECT/policies/node-pools").succeeds().says(&passed).omits("no case fires");
}

#[test]
fn every_provider_has_a_flagged_pool_and_a_clean_one() {
    let listed = Dir::new().run("rules --format json").json();
    let providers = listed["providers"].as_array().unwrap();
    let mut seen = BTreeSet::new();
    for case in cases::all() {
        let dir = case.copy();
        let (pools, report) =
            (dir.run(&format!("pools --format json {}", case.arguments)), dir.report(&case.arguments));
        for pool in pools.json()["pools"].as_array().unwrap() {
            let mut findings = report["findings"].as_array().unwrap().iter();
            let is_flagged = findings.any(|found| found["severity"] != "note" && found["address"] == pool["address"]);
            for provider in providers {
                if provider["types"].as_array().unwrap().iter().any(|kind| is_of_type(&dir, pool, kind)) {
                    seen.insert((provider["name"].as_str().unwrap(), is_flagged));
                }
            }
        }
    }
    // These only say what could not be read.
    let names = providers.iter().map(|provider| provider["name"].as_str().unwrap());
    let names = names.filter(|name| !["Anything else", "Terraform source"].contains(name));
    let missing: Vec<_> =
        names.flat_map(|name| [(name, true), (name, false)]).filter(|it| !seen.contains(it)).collect();
    assert!(missing.is_empty(), "no case has a pool of these that is flagged (true) or clean (false): {missing:?}");
}

fn is_of_type(dir: &Dir, pool: &Value, kind: &Value) -> bool {
    let [address, input, kind] = [&pool["address"], &pool["input"], kind].map(|text| text.as_str().unwrap());
    match kind.split_once('/') {
        Some((group, kind)) => address.starts_with(&format!("{kind}/")) && dir.read(input).contains(group),
        None => address.contains(&format!("{kind}.")),
    }
}

#[test]
fn the_committed_components_hold_no_local_path() {
    for component in [
        "policies/dist/node-pools.wasm",
        "policies/dist/rego.wasm",
        "tests/guest/guest.wasm",
        "tests/stored/v1/nimbus.wasm",
    ] {
        let bytes = std::fs::read(project(component)).unwrap();
        for path in ["/home/", "/root/", "/tmp/", "/Users/", "registry/src"] {
            assert_eq!(memchr::memmem::find(&bytes, path.as_bytes()), None, "{component} holds `{path}`");
        }
    }
}

#[test]
fn pools_lists_counts_bounds_and_owner() {
    let run = Dir::with_plan().run("pools plan.json").succeeds();
    let row: Vec<_> = run.stdout.lines().nth(1).unwrap().split_whitespace().collect();
    assert_eq!(row, ["aws_eks_node_group.workers", "eks", "update", "7", "2", "2..10", "both", "plan.json"]);
}

#[test]
fn a_pool_of_an_unknown_type_gets_a_note() {
    let dir = Dir::with_plan();
    dir.write("plan.json", dir.read("plan.json").replace("aws_eks_node_group", "acme_node_pool"));
    dir.run("pools plan.json").succeeds().says("acme_node_pool.workers looks like a pool");
    dir.run("check plan.json").succeeds().says("note[unknown-pool-type]");
}

#[test]
fn a_masked_list_hides_no_pool_in_silence() {
    let check_with_masked = |case, list: &str| {
        let dir = Dir::with_case(case);
        dir.edit_json("plan.json", |plan| {
            for entry in plan["resource_changes"].as_array_mut().unwrap() {
                entry["change"]["after_sensitive"][list] = true.into();
            }
        });
        dir.run("check plan.json").succeeds()
    };
    let groups = check_with_masked("plans/asg-tagged", "tag").says("with no pools: 5 notes");
    assert_eq!(groups.stdout.matches("note[unknown-pool-type]: `aws_autoscaling_group` looks like").count(), 1);
    assert_eq!(groups.stdout.matches("aws_autoscaling_group.").count(), 5);
    check_with_masked("plans/report-000-scaled-up-then-reverted", "node_pools")
        .says("note[count-not-ignored]: pool `node_pools[0]`: the count is enforced")
        .says("whether the pool is autoscaled is not known yet")
        .says("with 1 pool: 2 notes");
}

#[test]
fn explain_shows_a_rule_or_suggests_one() {
    Dir::new().run("explain min-above-live").succeeds().says("An update raises the minimum");
    Dir::new().run("explain pool-destory").refuses("did you mean `pool-destroy`?");
}

#[test]
fn a_misspelt_kind_gets_one_note_with_the_kind_that_was_meant() {
    let dir = Dir::new();
    let check = |api: &str, kind: &str| {
        dir.write("pool.yaml", format!("apiVersion: {api}/v1\nkind: {kind}\nmetadata: {{name: web}}\nspec: {{}}\n"));
        dir.run("check .").succeeds()
    };
    for kind in ["NodPool", "NodePools", "NodePoll", "NoedPool", "nodepool", "Nodepool"] {
        check("karpenter.sh", kind).says("1 note").says("id you mean `").says("NodePool`?").says("pool.yaml:");
    }
    check("cluster.x-k8s.io", "MachineDeploymnt").says("note[not-checked]").says("`MachineDeployment`?");
    for (api, kind) in [("karpenter.sh", "NodeClaim"), ("cluster.x-k8s.io", "Machine"), ("example.test", "NodPool")] {
        check(api, kind).omits("note");
    }
}

#[test]
fn a_partly_unknown_manifest_of_a_pool_gets_a_note() {
    let dir = Dir::new();
    let manifest = |head: &str| format!("{head}\nspec:\n  ref:\n    kind: NodePool\n  role: ${{role}}\n");
    for (api, kind, is_noted) in [("karpenter.sh/v1", "NodePool", true), ("karpenter.sh/v1", "NodeClaim", false)] {
        let template = manifest(&format!("apiVersion: {api}\nkind: \"{kind}\""));
        dir.write("body.tftpl", template.replace("karpenter.sh/v1", "karpenter.sh/${role}"));
        for body in [
            format!("<<-YAML\n{}YAML", template.replace("${role}", "${var.role}")),
            r#"templatefile("body.tftpl", { role = var.role })"#.into(),
            format!(r#"yamlencode({{ apiVersion = "{api}", kind = "{kind}", spec = {{ role = var.role }} }})"#),
        ] {
            let resource = r#"resource "kubectl_manifest" "one" { yaml_body = local.body }"#;
            dir.write("main.tf", format!("variable \"role\" {{}}\nlocals {{\n  body = {body}\n}}\n{resource}\n"));
            let run = dir.run("check .").succeeds();
            assert_eq!(run.stdout.contains("a part of `yaml_body` is unknown"), is_noted, "{body}: {}", run.stdout);
        }
    }
}

#[test]
fn a_sensitive_bound_gets_a_note() {
    let dir = Dir::new();
    let check = |min: &str, max: &str| {
        let bounds = format!("  scaling_config {{\n    min_size = {min}\n    max_size = {max}\n  }}\n");
        dir.write("main.tf", format!("resource \"aws_eks_node_group\" \"web\" {{\n{bounds}}}\n"));
        dir.run("check .")
    };
    check("4177", "10").says("error[invalid-bounds]");
    check("sensitive(4177)", "10").succeeds().says("note[invalid-bounds]: the minimum is sensitive").omits("4177");
    check("1", "sensitive(4177)").succeeds().says("note[invalid-bounds]: the maximum is sensitive").omits("4177");
    check("nonsensitive(sensitive(4177))", "10").says("error[invalid-bounds]");
}

/// Cluster API's pool `web`, on nodes that each run one pod. The first node is the busiest.
fn pool_with_pods(nodes: usize, pod_spec: impl Fn(usize) -> Value) -> Dir {
    let (dir, mut items) = (Dir::with_case("changes/pods-shrink-clean"), Vec::new());
    let ready = json!([{"type": "Ready", "status": "True"}]);
    for at in 0..nodes {
        let name = format!("web-{at}");
        let owner = json!({"cluster.x-k8s.io/cluster-name": "larch", "cluster.x-k8s.io/owner-name": "web-7kq2d"});
        items.push(json!({"apiVersion": "v1", "kind": "Node",
            "metadata": {"name": name, "annotations": owner, "labels": {"host": name}},
            "status": {"allocatable": {"cpu": "8", "pods": "58"}, "conditions": ready}}));
        let mut spec = pod_spec(at);
        spec["nodeName"] = json!(name);
        spec["containers"] = json!([{"resources": {"requests": {"cpu": if at == 0 { "2" } else { "1" }}}}]);
        let owner = json!([{"kind": "StatefulSet", "name": format!("app-{}", at / 2), "controller": true}]);
        items.push(json!({"apiVersion": "v1", "kind": "Pod", "spec": spec,
            "metadata": {"name": name, "namespace": format!("shop-{}", at / 2), "ownerReferences": owner},
            "status": {"phase": "Running", "conditions": ready}}));
    }
    dir.write("live.yaml", json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string());
    dir.replace("before.yaml", "replicas: 3", &format!("replicas: {nodes}"));
    dir
}

const CHECK_WITH_PODS: &str = "check manifest.yaml --base before.yaml --live live.yaml";

#[test]
fn a_shrink_is_tried_with_every_choice_of_nodes() {
    pool_with_pods(4, |_| json!({})).run(CHECK_WITH_PODS).omits("pods-do-not-fit");
    for bound in 0..4 {
        let spec = |at| if at == bound { json!({"nodeSelector": {"host": format!("web-{at}")}}) } else { json!({}) };
        pool_with_pods(4, spec).run(CHECK_WITH_PODS).says("note[pods-do-not-fit]").says("depends on which nodes go");
    }
    let dir = pool_with_pods(20, |_| json!({}));
    dir.replace("manifest.yaml", "replicas: 2", "replicas: 19").run(CHECK_WITH_PODS).omits("pods-do-not-fit");
    dir.replace("manifest.yaml", "replicas: 19", "replicas: 15").run(CHECK_WITH_PODS).says("too many other choices");
}

#[test]
fn nodes_that_a_surge_replaces_may_go_together() {
    let check = |surge: u32, unavailable: u32| {
        let dir = pool_with_pods(2, |_| json!({}));
        let pace = format!("{{rollingUpdate: {{maxSurge: {surge}, maxUnavailable: {unavailable}}}}}");
        dir.replace("manifest.yaml", "v1.33.4}", &format!("v1.33.5}}\n  strategy: {pace}")).run(CHECK_WITH_PODS)
    };
    check(1, 0).omits("workload-outage");
    check(2, 0).says("warning[workload-outage]");
    check(0, 2).says("error[workload-outage]");
}
