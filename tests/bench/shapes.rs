//! Large inputs of other shapes than a plan or a file of manifests, each at a tenth of its size and whole.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::inputs::{plan, write};
use crate::objects::{POOLS, cluster, list, manifest, node_group, yaml};

pub struct Shape {
    pub name: &'static str,
    /// Writes it to a folder, at the scale 1 or 10.
    pub make: fn(&Path, usize),
    pub path: &'static str,
    pub base: Option<&'static str>,
    pub live: Option<&'static str>,
}

const fn alone(name: &'static str, path: &'static str, make: fn(&Path, usize)) -> Shape {
    Shape { name, make, path, base: None, live: None }
}

const fn with_dump(name: &'static str, dump: &'static str, make: fn(&Path, usize)) -> Shape {
    Shape { name, make, path: "new.yaml", base: Some("old.yaml"), live: Some(dump) }
}

pub const ALL: [Shape; 9] = [
    alone("A JSON `List` of 30,000 manifests", "list.json", |folder, scale| {
        write(&folder.join("list.json"), format!("{:#}", list((0..3000 * scale).map(manifest))));
    }),
    alone("A YAML `List` of 30,000 manifests", "list.yaml", |folder, scale| {
        write(&folder.join("list.yaml"), yaml(&list((0..3000 * scale).map(manifest))));
    }),
    alone("A plan of 10,000 resources, 1,000 with secrets", "plan.json", plan_with_secrets),
    with_dump("A JSON dump of 5,000 nodes and 150,000 pods", "dump.json", |folder, scale| {
        upgrade(folder);
        write(&folder.join("dump.json"), format!("{:#}", cluster(500 * scale)));
    }),
    with_dump("A YAML dump of 5,000 nodes and 150,000 pods", "dump.yaml", |folder, scale| {
        upgrade(folder);
        write(&folder.join("dump.yaml"), yaml(&cluster(500 * scale)));
    }),
    Shape { base: Some("HEAD"), ..alone("A Git base in a repository of 50,000 files", ".", repository) },
    alone("3,000 stacks that share a module", ".", |folder, scale| stacks(folder, 300 * scale)),
    alone("1,000 pools in a tree of 1,110 module calls", "root", |folder, scale| {
        module_tree(folder, [scale, 10, 10], 0)
    }),
    alone("300 pools, each 30 modules deep", "root", |folder, scale| module_tree(folder, [3, 10, 10], 3 * scale - 3)),
];

fn plan_with_secrets(folder: &Path, scale: usize) {
    let mut plan = plan(folder, 1000 * scale, 10 * scale, 0);
    for (n, entry) in plan["resource_changes"].as_array_mut().unwrap().iter_mut().enumerate().step_by(10) {
        for side in ["before", "after"] {
            entry["change"][side]["password"] = format!("correct-horse-{n}").into();
            entry["change"][format!("{side}_sensitive")]["password"] = Value::Bool(true);
        }
    }
    write(&folder.join("plan.json"), plan.to_string());
}

/// A change that rolls every pool.
fn upgrade(folder: &Path) {
    for (name, version) in [("old.yaml", "1.33"), ("new.yaml", "1.34")] {
        write(&folder.join(name), yaml(&list((0..POOLS).map(|n| node_group(n, version)))));
    }
}

const POOL: &str = r#"resource "aws_eks_node_group" "this" {
  cluster_name    = "tidal"
  node_group_name = var.settings.name
  scaling_config {
    desired_size = var.settings.min
    min_size     = var.settings.min
    max_size     = var.settings.max
  }
  lifecycle {
    ignore_changes = [scaling_config[0].desired_size]
  }
}
"#;
const VARIABLE: &str = "variable \"settings\" {\n  default = { name = \"pool\", min = 1, max = 10 }\n}\n";

fn call(name: &str, source: &str) -> String {
    let settings = format!("merge(var.settings, {{ name = \"${{var.settings.name}}-{name}\" }})");
    format!("module \"{name}\" {{\n  source = \"{source}\"\n  settings = {settings}\n}}\n")
}

fn stacks(folder: &Path, count: usize) {
    write(&folder.join("modules/pool/main.tf"), [VARIABLE, POOL].concat());
    let queue = |n| format!("resource \"aws_sqs_queue\" \"q{n}\" {{\n  name = \"${{var.settings.name}}-{n}\"\n}}\n");
    for n in 0..count {
        let stack = folder.join(format!("stacks/s{n}"));
        write(&stack.join("main.tf"), VARIABLE.to_owned() + &call(&format!("s{n}"), "../../modules/pool"));
        write(&stack.join("queues.tf"), (0..20).map(queue).collect::<String>());
    }
}

/// Each of the first levels calls the next as often as `widths` says, and `deeper` more levels call it once.
fn module_tree(folder: &Path, widths: [usize; 3], deeper: usize) {
    let name = |level: usize| if level == 0 { "root".into() } else { format!("level{level}") };
    for level in 0..widths.len() + deeper {
        let calls =
            (0..*widths.get(level).unwrap_or(&1)).map(|n| call(&format!("m{n}"), &format!("../{}", name(level + 1))));
        write(&folder.join(name(level)).join("main.tf"), VARIABLE.to_owned() + &calls.collect::<String>());
    }
    write(&folder.join(name(widths.len() + deeper)).join("main.tf"), [VARIABLE, POOL].concat());
}

/// A fifth of its files are manifests, and one in fifty is Terraform source. Ten pools have changed.
fn repository(folder: &Path, scale: usize) {
    let file = |n: usize| folder.join(format!("apps/a{}/{n}.yaml", n / 10));
    stacks(folder, 50 * scale);
    (0..1000 * scale).for_each(|n| write(&file(n), yaml(&manifest(n))));
    (0..3900 * scale).for_each(|n| write(&folder.join(format!("src/p{}/{n}.go", n / 20)), format!("package p{n}\n")));
    for arguments in
        ["init -q", "add .", "-c user.name=a -c user.email=a@example.test -c gc.auto=0 commit -qm base", "gc -q"]
    {
        assert!(Command::new("git").args(arguments.split(' ')).current_dir(folder).status().unwrap().success());
    }
    (0..500).step_by(50).for_each(|n| write(&file(n), yaml(&node_group(n, "1.34"))));
}
