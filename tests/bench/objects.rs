//! Kubernetes objects as `kubectl get` prints them, with the clutter of a real cluster.

use std::fmt::Write;

use serde_json::{Value, json};

pub const POOLS: usize = 10;

pub fn list(items: impl Iterator<Item = Value>) -> Value {
    json!({"apiVersion": "v1", "items": items.collect::<Value>(), "kind": "List", "metadata": {"resourceVersion": ""}})
}

pub fn node_group(n: usize, version: &str) -> Value {
    let scaling = json!({"minSize": 1, "maxSize": 1000});
    let settings = json!({"region": "eu-west-1", "clusterName": "tidal", "scalingConfig": scaling, "version": version});
    let metadata = json!({"name": format!("pool-{n}")});
    json!({"apiVersion": "eks.aws.upbound.io/v1beta2", "kind": "NodeGroup", "metadata": metadata, "spec": {"forProvider": settings}})
}

fn container(n: usize) -> Value {
    let variables = (0..8).map(|e| json!({"name": format!("SETTING_{e}"), "value": format!("{}", n * e)}));
    json!({
        "name": "app",
        "image": format!("registry.example.test/app:1.{n}"),
        "args": ["--port=8080", "set -e\nexec app --log \"json\"\n"],
        "env": variables.collect::<Value>(),
        "resources": {"requests": {"cpu": "250m", "memory": "512Mi"}},
    })
}

/// One in fifty is a pool, and one in fifty a Secret.
pub fn manifest(n: usize) -> Value {
    let (name, labels) = (format!("app-{n}"), json!({"app": format!("app-{n}")}));
    let applied = format!("{}\n", json!({"kind": "Deployment", "metadata": {"name": name}, "spec": {"note": "a < b"}}));
    let annotations = json!({"kubectl.kubernetes.io/last-applied-configuration": applied});
    let metadata = json!({"name": name, "namespace": "shop", "labels": labels, "annotations": annotations});
    let template = json!({"metadata": {"labels": labels}, "spec": {"containers": [container(n)]}});
    let spec = json!({"replicas": 3, "selector": {"matchLabels": labels}, "template": template});
    match n % 50 {
        0 => node_group(n, "1.33"),
        1 => {
            json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "data": {"key": format!("c2VjcmV0{n:08}")}})
        }
        _ => json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": spec}),
    }
}

/// Thirty pods on each node, and a budget for each ten pods.
pub fn cluster(nodes: usize) -> Value {
    let ready = json!([{"type": "Ready", "status": "True", "lastTransitionTime": "2026-01-01T00:00:00Z"}]);
    let node = |n: usize| {
        let name = format!("node-{n}");
        let labels =
            json!({"eks.amazonaws.com/nodegroup": format!("pool-{}", n % POOLS), "kubernetes.io/hostname": name});
        let status = json!({"allocatable": {"cpu": "16", "memory": "64Gi", "pods": "110"}, "conditions": ready});
        json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels}, "spec": {}, "status": status})
    };
    let pod = |n: usize| {
        let app = format!("app-{}", n / 10);
        let owners = json!([{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": app, "controller": true}]);
        let metadata =
            json!({"name": format!("pod-{n}"), "namespace": "shop", "labels": {"app": app}, "ownerReferences": owners});
        let spec = json!({"nodeName": format!("node-{}", n % nodes), "containers": [container(n)]});
        let status = json!({"phase": "Running", "conditions": ready});
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec, "status": status})
    };
    let budget = |n: usize| {
        let (app, spare) = (format!("app-{n}"), n % 3);
        json!({
            "apiVersion": "policy/v1",
            "kind": "PodDisruptionBudget",
            "metadata": {"name": app, "namespace": "shop"},
            "spec": {"maxUnavailable": spare, "selector": {"matchLabels": {"app": app}}},
            "status": {"disruptionsAllowed": spare, "currentHealthy": 10, "desiredHealthy": 10 - spare, "expectedPods": 10},
        })
    };
    list((0..nodes).map(node).chain((0..nodes * 30).map(pod)).chain((0..nodes * 3).map(budget)))
}

pub fn yaml(value: &Value) -> String {
    let mut text = String::new();
    write_yaml(&mut text, value, 0);
    text
}

/// The first line's indentation is already written.
fn write_yaml(text: &mut String, value: &Value, column: usize) {
    let indent = |is_first: bool| " ".repeat(if is_first { 0 } else { column });
    match value {
        Value::Object(entries) if !entries.is_empty() => {
            for (at, (key, value)) in entries.iter().enumerate() {
                let inner = if value.is_array() { column } else { column + 2 };
                let is_block = value.get(0).is_some() || value.as_object().is_some_and(|it| !it.is_empty());
                let gap = if is_block { format!("\n{:inner$}", "") } else { " ".into() };
                write!(text, "{}{key}:{gap}", indent(at == 0)).unwrap();
                write_yaml(text, value, inner);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (at, item) in items.iter().enumerate() {
                write!(text, "{}- ", indent(at == 0)).unwrap();
                write_yaml(text, item, column + 2);
            }
        }
        Value::String(lines) if lines.ends_with('\n') => {
            text.push_str("|\n");
            lines.lines().for_each(|line| writeln!(text, "{}{line}", indent(false)).unwrap());
        }
        Value::String(word) if word.starts_with(char::is_lowercase) => writeln!(text, "{word}").unwrap(),
        other => writeln!(text, "{other}").unwrap(),
    }
}
