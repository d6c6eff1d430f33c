//! What the evaluator does beyond Terraform's own answers: unknown values, secrets, files and limits.
//! `tests/tools` compares the known values with Terraform's.

use serde_json::{Value, json};

use crate::support::{Dir, project};

#[track_caller]
fn assert_values(dir: &Dir, table: &[(&str, Option<Value>)]) {
    let expressions: Vec<_> = table.iter().map(|(expression, _)| *expression).collect();
    for ((expression, expected), found) in table.iter().zip(dir.values_of(&expressions)) {
        assert_eq!(found, *expected, "{expression}");
    }
}

#[test]
fn what_source_does_not_reveal_is_unknown_and_spoils_no_more_than_it_must() {
    let dir = Dir::new();
    dir.write(
        "main.tf",
        r#"
        variable "open" {}
        locals { mixed = { known = 1, open = var.open } }
        data "thing" "none" { count = 0 }
        resource "thing" "one" {
          name = "web"
          size = 3
        }
        "#,
    );
    assert_values(
        &dir,
        &[
            ("terraform.workspace", None),
            ("timestamp()", None),
            ("provider::aws::arn_parse(\"a\")", None),
            ("thing.one.size", None),
            ("thing.one.name", Some(json!("web"))),
            ("try(thing.one.id, 1)", None),
            ("try(data.thing.none[0].id, 1)", Some(json!(1))),
            ("try(var.open.size, 1)", None),
            ("try(local.mixed, {}).known", Some(json!(1))),
            ("try(local.mixed.other, 2)", Some(json!(2))),
            ("can(var.open.size)", None),
            ("coalesce(var.open, 1)", None),
            ("coalesce(var.open, 1) == null", Some(json!(false))),
            ("coalesce(1, var.open)", Some(json!(1))),
            ("lookup(merge(local.mixed, { more = 2 }), \"known\")", Some(json!(1))),
            ("length([var.open, var.open])", Some(json!(2))),
            ("length(toset([var.open, 1]))", None),
            ("var.open && false", Some(json!(false))),
            ("var.open ? 1 : 2", None),
            ("[for item in [1] : item if var.open]", None),
            ("\"a${var.open}\" != null", Some(json!(true))),
            ("0.1 + 0.2", None),
            ("9007199254740993", None),
            ("length(\"é\")", None),
        ],
    );
}

#[test]
fn whatever_is_made_from_a_secret_is_masked() {
    let dir = Dir::new();
    dir.write("main.tf", "variable \"key\" {\n  default = \"MADE-UP-SECRET\"\n  sensitive = true\n}\n");
    let derived = [
        "var.key",
        "\"a${var.key}\"",
        "base64encode(var.key)",
        "substr(var.key, 0, 3)",
        "split(\"-\", var.key)[1]",
        "[for part in split(\"-\", var.key) : 1]",
        "{ (var.key) = 1 }",
        "keys(zipmap([var.key], [1]))",
        "toset([var.key])",
        "jsonencode({ a = [var.key] })",
        "startswith(var.key, \"M\") ? 1 : 2",
        "try(var.key, 1)",
        "lookup({ a = var.key }, \"a\")",
        "\"%{ if var.key > \"\" || true }${var.key}%{ endif }\"",
        "\"MADE-UP-SECRET\"",
    ];
    for (expression, value) in derived.iter().zip(dir.values_of(&derived)) {
        assert_eq!(value, Some(json!("(sensitive)")), "{expression}");
    }
    let beside = json!({"a": "(sensitive)", "b": 1});
    assert_values(
        &dir,
        &[("merge({ a = var.key }, { b = 1 })", Some(beside)), ("nonsensitive(length(var.key))", Some(json!(14)))],
    );
}

#[test]
fn files_are_read_only_within_the_repository() {
    let (dir, outside) = (Dir::new(), Dir::new());
    outside.write("key", "outside");
    dir.write(".git/config", "token").write("data/size", "3").write("loop.tftpl", "${var.x}");
    std::os::unix::fs::symlink(outside.path("key"), dir.path("data/link")).unwrap();
    let absolute = format!("try(file({:?}), 1)", outside.path("key"));
    let listing = format!("fileset({:?}, \"*\")", outside.path(""));
    assert_values(
        &dir,
        &[
            ("file(\"data/size\")", Some(json!("3"))),
            (&absolute, None),
            (&listing, None),
            ("file(\"data/link\")", None),
            ("file(\".git/config\")", None),
            ("fileexists(\"../nothing\")", None),
            ("file(\"~/.profile\")", None),
            ("templatefile(\"loop.tftpl\", {})", None),
        ],
    );
}

#[test]
fn source_past_a_limit_is_refused_with_its_place() {
    let chain = |first: &str, next: &str| {
        let later = (1..=40).map(|n| format!("  v{n} = {}\n", next.replace('X', &format!("local.v{}", n - 1))));
        format!("  v0 = {first}\n{}", later.collect::<String>())
    };
    for (locals, limit) in [
        ("  v40 = local.v40\n".into(), "it refers to itself"),
        (chain("1", "[X, X]"), "items or 64 levels"),
        (chain("1", "[[X]]"), "items or 64 levels"),
        (chain("\"text\"", "\"${X}${X}\""), "items or 64 levels"),
        (chain("\"aaaaaaaa\"", "replace(X, \"a\", X)"), "items or 64 levels"),
        (chain("range(1000)", "setproduct(X, X, X)"), "items or 64 levels"),
    ] {
        let dir = Dir::new();
        let pool = "resource \"aws_eks_node_group\" \"web\" {\n  tags = local.v40\n}\n";
        dir.write("main.tf", format!("{pool}locals {{\n{locals}}}\n"));
        dir.run("check .").refuses("main.tf:1: `aws_eks_node_group.web` was not checked").says(limit);
        // What leads to no wanted resource is never evaluated.
        dir.replace("main.tf", "aws_eks_node_group", "aws_sqs_queue").run("check .").succeeds();
    }
    let dir = Dir::new();
    dir.write("main.tf", "resource \"aws_eks_node_group\" \"web\" {\n  count = 1000000\n}\n")
        .run("check .")
        .refuses("steps");
    dir.write("main.tf", "module \"again\" {\n  source = \"./\"\n}\n")
        .run("check .")
        .refuses("modules call each other");
}

#[test]
fn damaged_expressions_crash_nothing() {
    let known = std::fs::read_to_string(project("tests/expressions/known.txt")).unwrap();
    let lines: Vec<Vec<char>> = known.lines().map(|line| line.chars().collect()).collect();
    let variables = std::fs::read_to_string(project("tests/expressions/main.tf")).unwrap();
    let (dir, mut rng) = (Dir::new(), fastrand::Rng::with_seed(1));
    for stack in 0..300 {
        let (mut text, other) = (rng.choice(&lines).unwrap().clone(), rng.choice(&lines).unwrap());
        let (at, from) = (rng.usize(..text.len()), rng.usize(..other.len()));
        text.splice(at..rng.usize(at..=text.len().min(at + 3)), other[from..].iter().take(rng.usize(..4)).copied());
        let pool = format!("resource \"aws_eks_node_group\" \"a\" {{\n  tags = {}\n}}\n", String::from_iter(text));
        dir.write(format!("{stack}/main.tf"), pool + &variables);
    }
    let report = dir.report(".");
    assert!(report["summary"]["pools"].as_u64() > Some(100));
    assert!(
        report["errors"].as_array().unwrap().iter().all(|error| error.to_string().contains("not valid HCL")),
        "{report}"
    );
}

#[test]
fn a_circle_of_locals_in_a_plans_source_leaves_the_answer_undecided() {
    let dir = Dir::with_case("plans/module-count-null-through-lookup-clean");
    let module = ".terraform/modules/gke/main.tf";
    let circle = "locals {\n  a = [for x in [1] : try(lookup({ a = \"a${local.a}\" }, \"a\"))]\n}\n";
    dir.write(module, dir.read(module).replace("lookup(each.value,", "lookup(merge(each.value, local.a),") + circle);
    dir.run("check plan.json").succeeds().says("could not be decided");
}
