//! The nodes, pods and budgets of `--live`, as a policy that echoes them all sees them.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Dir, FORMATS, HARMLESS};

const SECRET: &str = "hunter2-of-the-shop";

fn node(name: &str, pool: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": {"pool": pool}},
        "spec": {"taints": [{"key": "gpu", "effect": "NoSchedule"}]},
        "status": {"allocatable": {"cpu": "3920m", "memory": "1Gi", "pods": "58"},
            "conditions": [{"type": "Ready", "status": "True"}]}})
}

fn container(cpu: &str) -> Value {
    json!({"name": cpu, "resources": {"requests": {"cpu": cpu}}})
}

/// A ready pod of the Deployment `app`.
fn pod(name: &str, app: &str, node: &str) -> Value {
    let owner =
        json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": format!("{app}-{node}"), "controller": true});
    json!({"apiVersion": "v1", "kind": "Pod",
        "metadata": {"name": name, "namespace": "shop", "labels": {"app": app, "pod-template-hash": node},
            "ownerReferences": [owner]},
        "spec": {"nodeName": node, "containers": [container("100m")]},
        "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}})
}

fn budget(name: &str, selector: &Value) -> Value {
    json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget",
        "metadata": {"name": name, "namespace": "shop", "generation": 2},
        "spec": {"minAvailable": "50%", "selector": selector},
        "status": {"observedGeneration": 1, "disruptionsAllowed": 1}})
}

/// `object` with a value at a path such as `spec/overhead`.
fn with(mut object: Value, path: &str, value: Value) -> Value {
    *path.split('/').fold(&mut object, |inner, key| &mut inner[key]) = value;
    object
}

fn list(items: &[Value]) -> Value {
    json!({"apiVersion": "v1", "items": items, "kind": "List", "metadata": {"resourceVersion": ""}})
}

fn as_json(items: &[Value]) -> String {
    serde_json::to_string_pretty(&list(items)).unwrap()
}

/// Laid out as `kubectl` does it, down to the keys of each item.
fn as_yaml(items: &[Value]) -> String {
    let mut yaml = String::from("apiVersion: v1\nitems:\n");
    for item in items {
        let lines: Vec<_> = item.as_object().unwrap().iter().map(|(key, value)| format!("{key}: {value}")).collect();
        yaml += &format!("- {}\n", lines.join("\n  "));
    }
    yaml + "kind: List\nmetadata:\n  resourceVersion: \"\"\n"
}

fn small_cluster() -> Vec<Value> {
    let web = budget("web", &json!({"matchLabels": {"app": "web"}}));
    vec![node("b", "grün"), node("a", "blue"), pod("web-1", "web", "a"), pod("web-2", "web", "b"), web]
}

fn echoing() -> Dir {
    let dir = Dir::new().with_guest("echo-cluster");
    dir.write("ok.yaml", HARMLESS);
    dir
}

#[track_caller]
fn seen_with(dir: &Dir, arguments: &str) -> Value {
    let report = dir.report(&format!("--no-builtin {arguments}"));
    assert_eq!(report["errors"], json!([]));
    serde_json::from_str(report["findings"][0]["message"].as_str().unwrap()).unwrap()
}

#[track_caller]
fn seen(dir: &Dir, dump: impl AsRef<[u8]>) -> Value {
    seen_with(dir.write("dump", dump), "ok.yaml --live dump")
}

#[track_caller]
fn assert_shows(object: &Value, parts: &[&str]) {
    let all = object["all"].as_str().unwrap();
    for part in parts {
        assert!(all.contains(part), "`{part}` is not in {all}");
    }
}

#[test]
fn nodes_pods_and_budgets_are_joined() {
    let mut items = small_cluster();
    let daemon_set = json!([{"kind": "DaemonSet", "name": "logs", "controller": true}]);
    items.extend([
        with(pod("logs", "logs", "a"), "metadata/ownerReferences", daemon_set),
        with(pod("static", "etcd", "a"), "metadata/annotations", json!({"kubernetes.io/config.mirror": "ab12"})),
        with(pod("done", "web", "a"), "status/phase", json!("Succeeded")),
        with(pod("web-3", "web", "a"), "metadata/deletionTimestamp", json!("2027-01-01T00:00:00Z")),
        with(pod("waiting", "web", "a"), "spec/nodeName", Value::Null),
        with(pod("stray", "web", "gone"), "metadata/namespace", json!("blog")),
    ]);
    let seen = seen(&echoing(), as_json(&items));
    assert_eq!(seen["counts"], json!([2, 7, 1, 1]));
    assert_eq!(seen["namespaces"], json!(["blog", "shop"]));
    assert_eq!(seen["pools"], json!({"blue": [1, ["a"]], "grün": [1, ["b"]]}));
    let a = &seen["nodes"]["a"];
    assert_eq!(a["allocatable"], json!({"cpu": 3920, "memory": 1 << 30, "pods": 58}));
    assert_eq!([&a["requested"], &a["daemons"]], [&json!({"cpu": 400, "pods": 4}), &json!({"cpu": 200, "pods": 2})]);
    assert_shows(a, &["ready: true", "unschedulable: false", r#"key: "gpu", value: "", effect: "NoSchedule""#]);
    let pods = &seen["pods"];
    assert_eq!(pods["web-1"]["workload"], "Deployment/web 3/4");
    assert_eq!(pods["web-1"]["peers"], json!(["waiting", "web-1", "web-2", "web-3"]));
    assert_eq!([&pods["web-1"]["budgets"], &pods["logs"]["budgets"]], [&json!([0]), &json!([])]);
    assert_eq!([&pods["logs"]["workload"], &pods["static"]["workload"]], ["DaemonSet/logs 1/1", "Pod/static 1/1"]);
    assert_shows(&seen["budgets"]["web"], &["Percent(50)", "current: false", "pods: 4, ready-pods: 3"]);
}

#[test]
fn requests_count_as_the_scheduler_counts_them() {
    let sidecar = |cpu| with(container(cpu), "restartPolicy", json!("Always"));
    let limited =
        json!({"resources": {"requests": {"memory": "1.5Ki"}, "limits": {"memory": "1Gi", "example.test/gpu": 2}}});
    let resized = json!([with(container("2"), "name", json!("100m"))]);
    let table = [
        ("spec/containers", json!([container("1"), container("0.25")]), json!({"cpu": 1250})),
        ("spec/initContainers", json!([container("2"), container("50m")]), json!({"cpu": 2000})),
        ("spec/initContainers", json!([sidecar("1"), container("50m")]), json!({"cpu": 1100})),
        ("spec/initContainers", json!([sidecar("1"), container("2")]), json!({"cpu": 3000})),
        ("spec/initContainers", json!([container("2"), sidecar("1")]), json!({"cpu": 2000})),
        ("spec/overhead", json!({"cpu": "5m", "memory": "1M"}), json!({"cpu": 105, "memory": 1_000_000})),
        ("spec/resources", json!({"requests": {"cpu": "4"}}), json!({"cpu": 4000})),
        ("spec/containers", json!([limited]), json!({"memory": 1536, "example.test/gpu": 2})),
        ("spec/containers", json!([{"name": "bare", "resources": {}}]), json!({})),
        ("status/containerStatuses", resized, json!({"cpu": 2000})),
    ];
    let mut items = vec![node("a", "blue")];
    for (at, (path, value, _)) in table.iter().enumerate() {
        items.push(with(pod(&at.to_string(), "web", "a"), path, value.clone()));
    }
    let seen = seen(&echoing(), as_json(&items));
    for (at, (_, value, expected)) in table.into_iter().enumerate() {
        assert_eq!(seen["pods"][at.to_string()]["requests"], with(expected, "pods", json!(1)), "{value}");
    }
}

/// The bits are those of `constraints`, in the order of `wit/cluster.wit`.
#[test]
fn what_binds_a_pod_to_some_nodes_crosses() {
    let required = |terms| json!({"requiredDuringSchedulingIgnoredDuringExecution": terms});
    let zone = json!({"matchExpressions": [{"key": "zone", "operator": "In", "values": ["east"]}]});
    let table = [
        ("spec/nodeSelector", json!({"disk": "ssd"}), r#"node-selector: [Label { key: "disk", value: "ssd" }]"#),
        ("spec/affinity/nodeAffinity", required(json!({"nodeSelectorTerms": [zone]})), r#"values: ["east"]"#),
        ("spec/tolerations", json!([{"key": "gpu"}]), r#"key: "gpu", operator: "Equal""#),
        ("spec/affinity/podAffinity", required(json!([{}])), "bits: 1 }"),
        ("spec/affinity/podAntiAffinity", required(json!([{}])), "bits: 2 }"),
        ("spec/topologySpreadConstraints", json!([{"whenUnsatisfiable": "DoNotSchedule"}]), "bits: 4 }"),
        ("spec/topologySpreadConstraints", json!([{"whenUnsatisfiable": "ScheduleAnyway"}]), "bits: 0 }"),
        ("spec/containers", json!([{"ports": [{"hostPort": 80}]}]), "bits: 8 }"),
        ("spec/volumes", json!([{"persistentVolumeClaim": {"claimName": "data"}}]), "bits: 16 }"),
        ("spec/resourceClaims", json!([{"name": "gpu"}]), "bits: 32 }"),
        ("spec/schedulerName", json!("batch"), "bits: 64 }"),
        ("metadata/annotations", json!({"keep": "true", "word": "x"}), r#"[Label { key: "keep", value: "true" }]"#),
        ("metadata/annotations", json!({"keep": "1h30m"}), r#"value: "1h30m""#),
    ];
    let mut items = vec![node("a", "blue")];
    for (at, (path, value, _)) in table.iter().enumerate() {
        items.push(with(pod(&at.to_string(), "web", "a"), path, value.clone()));
    }
    let seen = seen(&echoing(), as_json(&items));
    for (at, (_, _, expected)) in table.into_iter().enumerate() {
        assert_shows(&seen["pods"][at.to_string()], &[expected]);
    }
}

#[test]
fn a_budget_selects_within_its_namespace() {
    let expression =
        |operator, values| json!({"matchExpressions": [{"key": "app", "operator": operator, "values": values}]});
    let table = [
        ("policy/v1", json!({}), json!(["bare", "db", "web"])),
        ("policy/v1beta1", json!({}), json!([])),
        ("policy/v1", Value::Null, json!([])),
        ("policy/v1", json!({"matchLabels": {"app": "web", "tier": "front"}}), json!([])),
        ("policy/v1", expression("In", json!(["web", "db", "web"])), json!(["db", "web"])),
        ("policy/v1", expression("NotIn", json!(["web"])), json!(["bare", "db"])),
        ("policy/v1", expression("Exists", Value::Null), json!(["db", "web"])),
        ("policy/v1", expression("DoesNotExist", Value::Null), json!(["bare"])),
    ];
    let mut items = vec![pod("web", "web", "a"), pod("db", "db", "a")];
    items.push(with(pod("bare", "web", "a"), "metadata/labels", Value::Null));
    items.push(with(pod("other", "web", "a"), "metadata/namespace", json!("blog")));
    for (at, (api, selector, _)) in table.iter().enumerate() {
        items.push(with(budget(&at.to_string(), selector), "apiVersion", json!(api)));
    }
    let seen = seen(&echoing(), as_json(&items));
    for (at, (_, selector, expected)) in table.into_iter().enumerate() {
        assert_eq!(seen["budgets"][at.to_string()]["pods"], expected, "{selector}");
    }
}

#[test]
fn a_kind_that_the_dump_lacks_is_not_a_count_of_zero() {
    let dir = echoing();
    assert_eq!(seen_with(&dir, "ok.yaml")["counts"], json!([null, null, null, 0]));
    assert_eq!(seen(&dir, as_json(&[]))["counts"], json!([null, null, null, 0]));
    assert_eq!(seen(&dir, as_json(&[node("a", "blue")]))["counts"], json!([1, null, null, 0]));
    dir.write("none.json", r#"{"kind":"PodDisruptionBudgetList","apiVersion":"policy/v1","metadata":{},"items":[]}"#);
    assert_eq!(seen_with(&dir, "ok.yaml --live dump --live none.json")["counts"], json!([1, null, 0, 0]));
}

#[test]
fn a_dump_reads_the_same_however_it_is_written() {
    let (dir, items) = (echoing(), small_cluster());
    let expected = seen(&dir, as_json(&items));
    assert_eq!(expected["counts"], json!([2, 2, 1, 0]));
    let each: Vec<_> = items.iter().map(Value::to_string).collect();
    let aliased = as_yaml(&items).replacen(r#"apiVersion: "v1""#, "apiVersion: &core v1", 1);
    let aliased = aliased.replace(r#"apiVersion: "v1""#, "apiVersion: *core");
    for text in [as_json(&items), as_yaml(&items)] {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(seen(&dir, &marked), expected);
        assert_eq!(seen(&dir, marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), expected);
        assert_eq!(seen(&dir, marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), expected);
    }
    let nested = list(&[list(&items)]).to_string();
    for text in [as_yaml(&items), aliased, nested, each.join("\n"), format!("---\n{}", each.join("\n---\n"))] {
        assert_eq!(seen(&dir, &text), expected, "{text}");
    }

    // The API server leaves the type out of the items of a list. Of two dumps that hold an object, the last counts.
    let untyped = |pod: &Value| json!({"metadata": pod["metadata"], "spec": pod["spec"], "status": pod["status"]});
    let pods = json!({"apiVersion": "v1", "kind": "PodList", "items": [untyped(&items[2]), untyped(&items[3])]});
    dir.write("old.yaml", as_yaml(&[node("a", "old"), pod("web-1", "old", "b"), items[4].clone()]));
    dir.write("nodes.json", as_json(&items[..2])).write("pods.json", pods.to_string());
    assert_eq!(seen_with(&dir, "ok.yaml --live old.yaml --live nodes.json --live pods.json"), expected);
    let piped = dir.sh("cat dump | poolguard check --format json --no-builtin ok.yaml --live /dev/stdin").json();
    assert_eq!(piped["findings"][0]["message"], expected.to_string());
}

/// The padding makes several parts, and looks like the start of an item.
#[test]
fn a_dump_that_is_read_in_parts_loses_and_gains_nothing() {
    let (dir, mut rng) = (echoing(), Rng::with_seed(16));
    let mut items = small_cluster();
    for number in 0..120 {
        let decoys = vec![pod("decoy", "web", "a"); rng.usize(..60)];
        items.push(with(pod(&format!("pod-{number}"), "web", "a"), "metadata/managedFields", json!(decoys)));
        items.push(json!({"apiVersion": "v1", "kind": "Service", "spec": {"containers": 7, "selector": "web"}}));
    }
    rng.shuffle(&mut items);
    let expected = seen(&dir, as_json(&items));
    assert_eq!(expected["counts"], json!([2, 122, 1, 0]));
    let (compact, flat) = (list(&items).to_string(), as_json(&items).replace("  ", ""));
    assert!(compact.len() > 1 << 20);
    for text in [compact, flat, as_yaml(&items)] {
        assert!(seen(&dir, text) == expected);
    }
}

#[test]
fn plans_and_source_see_the_dump_too() {
    let dir = Dir::with_plan().with_guest("echo-cluster");
    dir.write("dump", as_json(&small_cluster())).write("stack/main.tf", "resource \"example\" \"one\" {}\n");
    for input in ["plan.json", "stack"] {
        assert_eq!(seen_with(&dir, &format!("{input} --live dump"))["counts"], json!([2, 2, 1, 0]));
    }
}

#[test]
fn no_environment_reaches_a_policy_or_a_report() {
    let containers = json!([{"name": "app", "env": [{"name": "PASSWORD", "value": SECRET}], "args": [SECRET],
        "command": [SECRET], "livenessProbe": {"exec": {"command": [SECRET]}}}]);
    let applied = json!({"containers": containers}).to_string();
    let annotations = json!({"kubectl.kubernetes.io/last-applied-configuration": applied, "token": SECRET});
    let leaky = with(pod("leaky", "web", "a"), "metadata/annotations", annotations.clone());
    let leaky = with(with(leaky, "spec/containers", containers.clone()), "spec/initContainers", containers);
    let deployment = |name| {
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "spec": {"template": leaky, "replicas": 77},
            "metadata": {"name": name, "annotations": annotations}})
    };
    let items = [small_cluster(), vec![leaky.clone(), deployment("web"), deployment("other")]].concat();

    let dir = echoing();
    dir.write("app.yaml", "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}");
    dir.write("pod.yaml", "{apiVersion: v1, kind: Pod, metadata: {name: leaky, namespace: shop}}");
    dir.write("echo.rego", "package main\ndeny contains json.marshal([input, data.conftest]) if true");
    for dump in [as_json(&items), as_yaml(&items)] {
        dir.write("dump", dump);
        let check = "check app.yaml pod.yaml --live dump --debug --policy guest.wasm --policy echo.rego";
        dir.run(&format!("{check} --format json")).exits(1).says("Deployment/other").says("77").says("web-2");
        for format in FORMATS {
            dir.run(&format!("{check} --format {format}")).omits(SECRET);
        }
    }
    let broken = with(leaky, "spec/priority", json!(SECRET));
    for dump in [as_json(std::slice::from_ref(&broken)), as_yaml(&[broken])] {
        dir.write("dump", dump).run("check ok.yaml --live dump").refuses("cannot be read").omits(SECRET);
    }
}

#[test]
fn a_bad_dump_is_refused_with_its_cause() {
    let dir = Dir::new();
    let refuses = |dump: &str, cause: &str| {
        dir.write("ok.yaml", HARMLESS).write("dump", dump);
        dir.run("check ok.yaml --live dump").refuses(cause).says("dump: ");
    };
    let (pod, any) = (|| pod("web", "web", "a"), || budget("web", &json!({})));
    let odd = json!({"matchExpressions": [{"key": "app", "operator": "Like"}]});
    for (item, cause) in [
        (with(pod(), "spec/containers", json!("app")), "of the wrong type"),
        (with(pod(), "spec/containers", json!([container("lots")])), "is no quantity"),
        (with(node("a", "blue"), "status/allocatable/cpu", json!("-1")), "is no quantity"),
        (with(pod(), "metadata/name", Value::Null), "it has no name"),
        (with(any(), "spec/minAvailable", json!("half")), "neither a count nor a percentage"),
        (with(any(), "spec/selector", odd), "unknown operator"),
    ] {
        let items = [item];
        refuses(&as_json(&items), cause);
        refuses(&as_yaml(&items), cause);
        refuses(&as_yaml(&items), "at line 3 cannot be read");
    }
    let (json, yaml) = (as_json(&small_cluster()), as_yaml(&small_cluster()));
    refuses(&json[..json.find("web-2").unwrap()], "cut off");
    refuses(&json.replace("}\n  ],\n  \"kind\": \"List\"", "},\n  ],\n  \"kind\": \"List\""), "not valid JSON");
    refuses(&yaml[..yaml.rfind("- apiVersion").unwrap()], "nor a Kubernetes manifest");
    refuses(&with(list(&[pod()]), "metadata/continue", json!("next")).to_string(), "only one page");
    refuses(&format!("{yaml}  continue: next\n"), "only one page");
    refuses("", "it is empty");
}

#[test]
fn a_dump_past_a_limit_is_refused() {
    let dir = Dir::new();
    dir.write("ok.yaml", HARMLESS);
    let many = |count: usize, api: &str, kind: &str, spec: &str| {
        let item = |at| format!(r#"{{"apiVersion":"{api}","kind":"{kind}","metadata":{{"name":"{at}"}}{spec}}}"#);
        let items: Vec<_> = (0..count).map(item).collect();
        format!(r#"{{"apiVersion":"v1","kind":"List","items":[{}]}}"#, items.join(","))
    };
    dir.write("pods.json", many(5000, "v1", "Pod", ""));
    dir.write("budgets.json", many(4001, "policy/v1", "PodDisruptionBudget", r#","spec":{"selector":{}}"#));
    dir.run("check ok.yaml --live pods.json --live budgets.json").refuses("limit of 20000000 comparisons");
    dir.write("nodes.json", many(500_001, "v1", "Node", ""));
    dir.run("check ok.yaml --live nodes.json").refuses("limit of 500000 nodes, pods and budgets");
}
