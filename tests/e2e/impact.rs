//! What a change does to the nodes: the numbers, their sums, and the links to findings.

use poolguard::{Config, Count, Engine, ImpactKind, Input};
use serde_json::{Value, json};

use crate::support::daemon::Server;
use crate::support::{Dir, PINNED, cases, rules};

/// An update of a fixed EKS node group of 12, whose name is generated from `key`.
fn group(key: &str, edit: impl FnOnce(&mut Value)) -> Value {
    let values = json!({
        "cluster_name": "prod", "node_group_name": format!("{key}-20260101000000000000000001"), "version": "1.32",
        "scaling_config": [{"desired_size": 12, "min_size": 12, "max_size": 12}], "update_config": [],
    });
    let mut change = json!({"actions": ["update"], "before": values, "after": values, "after_unknown": {}});
    edit(&mut change);
    json!({
        "address": format!("aws_eks_node_group.this[\"{key}\"]"), "mode": "managed", "type": "aws_eks_node_group",
        "name": "this", "index": key, "provider_name": "registry.terraform.io/hashicorp/aws", "change": change,
    })
}

fn upgraded(key: &str, pace: Value) -> Value {
    group(key, |change| (change["after"]["version"], change["after"]["update_config"]) = (json!("1.33"), json!([pace])))
}

fn with_plan(changes: &[Value]) -> Dir {
    let dir = Dir::new();
    let plan = json!({"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {}, "resource_changes": changes});
    dir.write("plan.json", plan.to_string());
    dir
}

/// Such as `web rolled 12/11/12 recycled 12 by 1 in 12, removed 0, proper`.
fn rows(report: &Value) -> Vec<String> {
    let row = |pool: &Value| {
        let keys = ["name", "kind", "before", "lowest", "after", "recycled", "at_once", "waves", "removed", "drain"];
        let [name, kind, before, lowest, after, recycled, at_once, waves, removed, drain] =
            keys.map(|key| pool[key].to_string().replace('"', "").replace("unknown", "?").replace("null", "-"));
        format!(
            "{name} {kind} {before}/{lowest}/{after} recycled {recycled} by {at_once} in {waves}, removed {removed}, {drain}"
        )
    };
    report["impact"]["pools"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn nine_groups_of_twelve_recycle_108_nodes_everywhere() {
    let mut groups: Vec<_> =
        (0..9).map(|at| upgraded(&format!("g{at}"), json!({"max_unavailable_percentage": 33}))).collect();
    groups.push(group("quiet", |change| change["actions"] = json!(["no-op"])));
    let dir = with_plan(&groups);
    let report = dir.report("plan.json");
    assert_eq!(rows(&report)[8..], ["g8 rolled 12/9/12 recycled 12 by 3 in 4, removed 0, proper"]);
    assert_eq!(report["impact"]["pools"][8]["cause"], "`version` goes from 1.32 to 1.33");
    assert_eq!(report["impact"]["pools"][8]["findings"], json!([8]));
    let totals = &report["impact"]["totals"];
    assert_eq!(totals["recycled"], json!({"nodes": 108, "uncertain": 0, "unknown_pools": 0}));
    assert_eq!(["before", "lowest", "after", "removed"].map(|key| &totals[key]["nodes"]), [108, 81, 108, 0]);

    assert_eq!(dir.run("pools plan.json --format json").json()["impact"]["totals"], *totals);
    dir.run("pools plan.json").says("every node is recycled: `version` goes from 1.32 to 1.33");
    let request = json!({"input": dir.read_json("plan.json")}).to_string();
    let (_, answer) = Server::start(&dir, "").ask("poolguard/impact", &request);
    assert_eq!(answer["result"]["totals"], *totals);
    let report = Engine::new(Config::default()).unwrap().check(vec![Input::path(dir.path("plan.json"))]);
    let last = &report.impact.pools[8];
    assert_eq!((last.kind, last.waves), (ImpactKind::Rolled, Count::Known(4)));
}

#[test]
fn each_kind_of_change_has_its_numbers() {
    let sized = |count: u32| json!([{"desired_size": count, "min_size": count, "max_size": count}]);
    let replaced = |key, actions: [&str; 2], name: &str| {
        group(key, |change| {
            (change["actions"], change["replace_paths"]) = (json!(actions), json!([["instance_types"]]));
            change["after"]["scaling_config"] = sized(3);
            if !name.is_empty() {
                change["after"]["node_group_name"] = name.into();
            }
        })
    };
    let report = with_plan(&[
        upgraded("all", json!({"max_unavailable_percentage": 100})),
        upgraded("five", json!({"max_unavailable": 5})),
        upgraded("tiny", json!({"max_unavailable_percentage": 1})),
        group("less", |change| change["after"]["scaling_config"] = sized(4)),
        group("more", |change| change["after"]["scaling_config"] = sized(20)),
        group("both", |change| {
            (change["after"]["scaling_config"], change["after"]["version"]) = (sized(4), json!("1.33"))
        }),
        group("bounds", |change| change["after"]["scaling_config"][0]["min_size"] = 13.into()),
        group("tags", |change| change["after"]["tags"] = json!({"team": "a"})),
        replaced("gap", ["delete", "create"], ""),
        replaced("clash", ["create", "delete"], ""),
        replaced("first", ["create", "delete"], "second"),
        group("gone", |change| (change["actions"], change["after"]) = (json!(["delete"]), Value::Null)),
        group("new", |change| (change["actions"], change["before"]) = (json!(["create"]), Value::Null)),
    ])
    .report("plan.json");
    let expected = [
        "all rolled 12/0/12 recycled 12 by 12 in 1, removed 0, proper",
        "five rolled 12/7/12 recycled 12 by 5 in 3, removed 0, proper",
        "tiny rolled 12/11/12 recycled 12 by 1 in 12, removed 0, proper",
        "less shrunk 12/4/4 recycled 0 by - in -, removed 8, skipped",
        "more resized 12/12/20 recycled 0 by - in -, removed 0, -",
        "both shrunk 12/3/4 recycled 4 by 1 in 4, removed 8, skipped",
        "bounds refused 12/12/12 recycled 0 by - in -, removed 0, -",
        "tags updated 12/12/12 recycled 0 by - in -, removed 0, -",
        "gap replaced 12/0/3 recycled 3 by 3 in 1, removed 9, forced",
        "clash refused 12/12/12 recycled 0 by - in -, removed 0, -",
        "second replaced 12/3/3 recycled 3 by 3 in 1, removed 9, forced",
        "gone deleted 12/0/0 recycled 0 by - in -, removed 12, forced",
        "new created 0/0/12 recycled 0 by - in -, removed 0, -",
    ];
    assert_eq!(rows(&report), expected);
}

#[test]
fn what_is_masked_or_not_known_yet_stays_unknown() {
    let mut masked = upgraded("masked", json!({"max_unavailable": 2}));
    masked["change"]["after"]["version"] = "1.33-SECRET".into();
    for side in ["before_sensitive", "after_sensitive"] {
        masked["change"][side] = json!({"scaling_config": [{"desired_size": true}], "version": true});
    }
    let mut unpaced = upgraded("unpaced", json!({}));
    unpaced["change"]["after_unknown"] = json!({"update_config": [{"max_unavailable_percentage": true}]});
    let perhaps = group("perhaps", |change| {
        (change["after"]["version"], change["after_unknown"]) = (Value::Null, json!({"version": true}));
    });
    let dir = with_plan(&[masked, unpaced, perhaps]);
    let report = dir.report("plan.json");
    let expected = [
        "masked rolled ?/?/? recycled ? by 2 in ?, removed 0, proper",
        "unpaced rolled 12/?/12 recycled 12 by ? in ?, removed 0, proper",
        "perhaps rolled 12/11/12 recycled 12 by 1 in 12, removed 0, proper",
    ];
    assert_eq!(rows(&report), expected);
    assert_eq!(report["impact"]["totals"]["recycled"], json!({"nodes": 24, "uncertain": 12, "unknown_pools": 1}));
    assert!(!report.to_string().contains("SECRET"));
    dir.run("pools plan.json").omits("SECRET");
}

#[test]
fn a_size_from_a_file_is_not_called_live() {
    let autoscaled = PINNED.replace("  replicas: 3\n", "") + "  template: {spec: {version: v1.32.0}}\n";
    let fixed = "apiVersion: cluster.x-k8s.io/v1beta1\nkind: MachineDeployment\nmetadata: {name: db}\n\
                 spec: {replicas: 3, clusterName: east, template: {spec: {version: v1.32.0}}}\n";
    let (dir, old) = (Dir::new(), format!("{autoscaled}---\n{fixed}"));
    dir.write("old.yaml", &old).write("new.yaml", old.replace("1.32", "1.33"));
    let report = dir.report("new.yaml --base old.yaml");
    let expected = [
        "web rolled ?/?/? recycled ? by 1 in ?, removed 0, proper",
        "db rolled 3/3/3 recycled 3 by 1 in 3, removed 0, proper",
    ];
    assert_eq!(rows(&report), expected);
    assert_eq!([0, 1].map(|at| &report["impact"]["pools"][at]["from_file"]), [false, true]);
    dir.run("pools new.yaml --base old.yaml").says("3 (file)");
    for unchanged in ["new.yaml", "old.yaml --base old.yaml"] {
        assert_eq!(dir.report(unchanged)["impact"]["pools"], json!([]), "{unchanged}");
    }
}

/// Ready nodes, one for each set of labels.
fn nodes(labels: impl Iterator<Item = Value>) -> Vec<Value> {
    let room = json!({"cpu": "2", "memory": "8Gi", "pods": "20"});
    let status = json!({"allocatable": room, "conditions": [{"type": "Ready", "status": "True"}]});
    let node = |(at, labels)| {
        let metadata = json!({"name": format!("n{at}"), "labels": labels});
        json!({"apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": status})
    };
    labels.enumerate().map(node).collect()
}

fn list(items: Vec<Value>) -> String {
    json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string()
}

#[test]
fn a_dump_gives_the_count_and_the_nodes_that_drift() {
    let pool = |arches: &[&str]| {
        let template =
            json!({"spec": {"requirements": [{"key": "kubernetes.io/arch", "operator": "In", "values": arches}]}});
        let spec = json!({"template": template, "disruption": {"budgets": [{"nodes": "50%"}]}});
        json!({"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": "web"}, "spec": spec})
            .to_string()
    };
    let labels =
        |at| json!({"karpenter.sh/nodepool": "web", "kubernetes.io/arch": if at < 2 { "arm64" } else { "amd64" }});
    let dir = Dir::new();
    dir.write("old.json", pool(&["amd64", "arm64"])).write("new.json", pool(&["amd64"]));
    dir.write("dump.json", list(nodes((0..10).map(labels))));
    assert_eq!(
        rows(&dir.report("new.json --base old.json")),
        ["web rolled ?/?/? recycled ? by ? in ?, removed 0, proper"]
    );
    let report = dir.report("new.json --base old.json --live dump.json");
    assert_eq!(rows(&report), ["web rolled 10/8/10 recycled 2 by 2 in 1, removed 0, proper"]);
    assert_eq!(report["impact"]["totals"]["from_file"], 0);
}

#[test]
fn pods_that_do_not_fit_follow_from_the_count_that_takes_their_nodes() {
    let shrunk = group("web", |change| {
        change["before"]["scaling_config"] = json!([{"desired_size": 3, "min_size": 1, "max_size": 9}]);
        change["after"]["scaling_config"] = json!([{"desired_size": 1, "min_size": 1, "max_size": 1}]);
    });
    let name = shrunk["change"]["before"]["node_group_name"].clone();
    let mut items = nodes((0..3).map(|_| json!({"eks.amazonaws.com/nodegroup": name})));
    for at in 0..3 {
        let owner = json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "shop", "controller": true});
        let metadata = json!({"name": format!("shop-{at}"), "namespace": "shop", "ownerReferences": [owner]});
        let container = json!({"name": "a", "resources": {"requests": {"cpu": "1500m"}}});
        let spec = json!({"nodeName": format!("n{at}"), "containers": [container]});
        let status = json!({"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]});
        items.push(json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec, "status": status}));
    }
    let report = with_plan(&[shrunk]).write("dump.json", list(items)).report("plan.json --live dump.json");
    assert!(causes(&report).contains(&("pods-do-not-fit", Some("autoscaling-off-shrinks"))), "{report:#}");
}

/// Each finding's rule, and that of its cause.
fn causes(report: &Value) -> Vec<(&str, Option<&str>)> {
    let rules = rules(report);
    let cause = |at: usize| report["findings"][at]["caused_by"].as_u64().map(|cause| rules[cause as usize]);
    let mut causes: Vec<_> = (0..rules.len()).map(|at| (rules[at], cause(at))).collect();
    causes.sort_unstable();
    causes
}

#[test]
fn consequences_point_at_the_first_cause_that_stands() {
    let (count, gap, first) = ("initial-count-replace", "replace-capacity-gap", "replace-destroys-first");
    let dir = Dir::with_case("plans/report-002-console-resize-replaces-pool");
    let report = dir.report("plan.json");
    assert_eq!(causes(&report), [(count, None), (gap, Some(count)), (first, Some(count))]);
    assert_eq!(report["impact"]["pools"][0]["findings"], json!([0, 1, 2]));

    let report = dir.write("poolguard.toml", format!("rules.{count} = 'off'")).report("plan.json");
    assert_eq!(causes(&report), [("initial-count-not-ignored", None), (gap, Some(first)), (first, None)]);

    // Ignoring the initial count does not save a pool that something else replaces too.
    dir.write("poolguard.toml", "").edit_json("plan.json", |plan| {
        for entry in plan["resource_changes"].as_array_mut().unwrap() {
            if let Some(paths) = entry["change"]["replace_paths"].as_array_mut() {
                paths.push(json!(["name"]));
            }
        }
    });
    assert_eq!(causes(&dir.report("plan.json")), [(count, None), (gap, Some(first)), (first, None)]);
}

#[test]
fn another_policys_findings_are_linked_to_the_pool() {
    let report = Dir::with_bundle().report("plan.json --policy acme");
    assert!(rules(&report).contains(&"main.deny"));
    assert_eq!(report["impact"]["pools"][0]["findings"], json!(Vec::from_iter(0..rules(&report).len())));
}

#[test]
fn links_hold_when_admission_waives_what_the_old_object_had() {
    let bound = |name| format!("cluster.x-k8s.io/cluster-api-autoscaler-node-group-{name}-size");
    let object = |version| {
        let metadata = json!({"name": "web", "annotations": {bound("min"): "2", bound("max"): "10"}});
        let spec = json!({"clusterName": "east", "replicas": 3, "template": {"spec": {"version": version}}});
        json!({"apiVersion": "cluster.x-k8s.io/v1beta1", "kind": "MachineDeployment", "metadata": metadata, "spec": spec})
            .to_string()
    };
    let report = json!(Engine::new(Config::default()).unwrap().admit(&object("v1.33.0"), Some(&object("v1.32.0"))));
    assert_eq!(report["waived"][0]["rule"], "count-not-ignored");
    assert_eq!(rules(&report), ["update-rolls-nodes"]);
    assert_eq!(report["impact"]["pools"][0]["findings"], json!([0]));
}

/// Holds `value` to the keys that the schema declares and requires, all the way down.
fn assert_keys_fit(value: &Value, schema: &Value, root: &Value) {
    let schema = schema["anyOf"].get(0).unwrap_or(schema);
    let schema = schema["$ref"].as_str().map_or(schema, |path| root.pointer(&path[1..]).unwrap());
    for item in value.as_array().into_iter().flatten() {
        assert_keys_fit(item, &schema["items"], root);
    }
    let Some(object) = value.as_object() else { return };
    for (key, value) in object {
        let declared = schema["properties"].get(key).unwrap_or_else(|| panic!("the schema lacks `{key}`"));
        assert_keys_fit(value, declared, root);
    }
    for key in schema["required"].as_array().unwrap() {
        assert!(object.contains_key(key.as_str().unwrap()), "{value} lacks {key}");
    }
}

#[test]
fn in_every_case_the_impact_adds_up_agrees_with_the_findings_and_fits_the_schema() {
    let schema = Dir::new().run("schema report").json();
    let mut changing = 0;
    for case in cases::all() {
        let report = case.copy().report(&case.arguments);
        assert_keys_fit(&report, &schema, &schema);
        let (rules, mut linked) = (rules(&report), Vec::new());
        for pool in report["impact"]["pools"].as_array().unwrap() {
            changing += 1;
            let keys = ["before", "lowest", "after", "recycled", "removed", "at_once", "waves"];
            let [before, lowest, after, recycled, removed, at_once, waves] = keys.map(|key| pool[key].as_u64());
            let is_within = |small: Option<u64>, large: Option<u64>| small.zip(large).is_none_or(|(a, b)| a <= b);
            let going = recycled.zip(removed).map(|(recycled, removed)| recycled + removed);
            let room = at_once.zip(waves).map(|(at_once, waves)| at_once * waves);
            for (small, large) in [(lowest, before), (lowest, after), (going, before), (recycled, room)] {
                assert!(is_within(small, large), "{}: {pool}", case.name);
            }
            assert_eq!(pool["drain"].is_null(), going == Some(0), "{}: {pool}", case.name);
            for at in pool["findings"].as_array().unwrap().iter().map(|at| at.as_u64().unwrap() as usize) {
                linked.push(at);
                if report["findings"][at]["severity"] == "error" && pool["kind"] != "refused" {
                    let empties = ["replace-destroys-first", "update-rolls-nodes", "pool-destroy"].contains(&rules[at]);
                    assert!(!empties || lowest == Some(0), "{}: {pool}", case.name);
                }
            }
        }
        let moves_nodes = ["update-rolls-nodes", "pool-shrinks", "pool-destroy", "replace-destroys-first"];
        for (at, rule) in rules.iter().enumerate() {
            assert!(!moves_nodes.contains(rule) || linked.contains(&at), "{}: no impact has `{rule}`", case.name);
        }
    }
    assert!(changing > 200, "{changing}");
}
