//! Inputs of any size. Plans are scaled up from entries of real ones, in `templates.json`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

const RESOURCES_PER_FILE: usize = 50;

pub fn write(file: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, content).unwrap();
}

/// One pool in ten has its count reverted. `depth` modules, one within the other, hold the resources.
pub fn plan(folder: &Path, resources: usize, pools: usize, depth: usize) -> Value {
    let templates: Value = serde_json::from_str(include_str!("templates.json")).unwrap();
    let others = templates["other"].as_array().unwrap();
    let item = |n: usize| {
        // A prime spreads the pools over the files.
        let template = match n * 7919 % resources {
            at if at >= pools => &others[(at - pools) % others.len()],
            at if at % 10 == 0 => &templates["reverted"],
            _ => &templates["healthy"],
        };
        let mut item: Value = serde_json::from_str(&template.to_string().replace("NAME", &format!("r{n}"))).unwrap();
        item["change"]["address"] =
            format!("{}{}", "module.m.".repeat(depth), item["change"]["address"].as_str().unwrap()).into();
        item["prior"] = item["planned"].clone();
        item["prior"]["values"] = item["change"]["change"]["before"].clone();
        item
    };
    let mut items: Vec<_> = (0..resources).map(item).collect();
    let variables = [("cluster", json!("tidal")), ("floor", json!(1)), ("ceiling", json!(10)), ("boost", json!(8))];
    let declared = variables.iter().map(|(name, value)| format!("variable \"{name}\" {{\n  default = {value}\n}}\n"));
    let innermost = folder.join("m/".repeat(depth));
    write(&innermost.join("variables.tf"), declared.collect::<String>());
    for (number, chunk) in items.chunks(RESOURCES_PER_FILE).enumerate() {
        let blocks: Vec<_> = chunk.iter().map(|item| item["hcl"].as_str().unwrap()).collect();
        write(&innermost.join(format!("part{number}.tf")), blocks.join("\n"));
    }
    let mut all =
        |key: &str| items.iter_mut().map(|item| item[key].take()).filter(|part| !part.is_null()).collect::<Value>();
    let mut module = json!({"resources": all("config")});
    for level in 0..depth {
        write(&folder.join("m/".repeat(level)).join("main.tf"), "module \"m\" {\n  source = \"./m\"\n}\n");
        module = json!({"module_calls": {"m": {"source": "./m", "module": module}}});
    }
    let sections = [
        ("format_version", json!("1.2")),
        ("variables", variables.into_iter().map(|(name, value)| (name, json!({"value": value}))).collect()),
        ("planned_values", json!({"root_module": {"resources": all("planned")}})),
        ("resource_drift", all("drift")),
        ("resource_changes", all("change")),
        ("prior_state", json!({"values": {"root_module": {"resources": all("prior")}}})),
        ("configuration", json!({"root_module": module})),
    ];
    // In Terraform's order, which a map would lose.
    let members: Vec<_> = sections.iter().map(|(key, value)| format!("\"{key}\":{value}")).collect();
    write(&folder.join("plan.json"), format!("{{{}}}", members.join(",")));
    sections.into_iter().collect()
}

pub fn pool(n: usize, live: usize) -> String {
    format!(
        "apiVersion: eks.aws.upbound.io/v1beta2
kind: NodeGroup
metadata:
  name: pool-{n}
spec:
  forProvider:
    region: eu-west-1
    clusterName: tidal
    scalingConfig: {{minSize: 1, maxSize: 10, desiredSize: 3}}
status:
  atProvider:
    scalingConfig: {{minSize: 1, maxSize: 10, desiredSize: {live}}}
"
    )
}

fn deployment(n: usize) -> String {
    format!(
        "apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-{n}
  namespace: shop
  labels: {{app: app-{n}, team: platform}}
spec:
  replicas: 3
  selector:
    matchLabels: {{app: app-{n}}}
  template:
    metadata:
      labels: {{app: app-{n}}}
    spec:
      containers:
        - name: app
          image: registry.example.test/app:1.{n}
          ports:
            - containerPort: 8080
          resources:
            requests: {{cpu: 250m, memory: 256Mi}}
"
    )
}

/// One document in `every` is a pool, and one pool in ten has grown past its pinned count.
pub fn manifests(folder: &Path, documents: usize, every: usize) {
    let document = |n: usize| {
        if n.is_multiple_of(every) { pool(n, if n.is_multiple_of(every * 10) { 7 } else { 3 }) } else { deployment(n) }
    };
    write(&folder.join("all.yaml"), (0..documents).map(document).collect::<Vec<_>>().join("---\n"));
}
