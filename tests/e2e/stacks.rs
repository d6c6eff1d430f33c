//! Terraform source with no plan.

use serde_json::{Value, json};

use crate::support::{Dir, rules};

const GROUPS: &str = r#"variable "groups" {
  default = {}
}

resource "aws_eks_node_group" "this" {
  for_each = var.groups

  scaling_config {
    min_size     = each.value.min
    max_size     = 5
    desired_size = each.value.min
  }
}
"#;

const CALL: &str = "module \"nodes\" {\n  source = \"../groups\"\n  groups = { web = { min = 9 } }\n}\n";

/// Each finding as `rule input file:line`.
fn places(report: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let place = |it: &Value| {
        format!(
            "{} {} {}:{}",
            text(&it["rule"]),
            text(&it["input"]),
            text(&it["location"]["file"]),
            it["location"]["line"]
        )
    };
    report["findings"].as_array().unwrap().iter().map(place).collect()
}

/// The input of each pool.
fn inputs(dir: &Dir, arguments: &str) -> Vec<Value> {
    let pools = dir.run(&format!("pools --format json {arguments}")).json();
    pools["pools"].as_array().unwrap().iter().map(|pool| pool["input"].clone()).collect()
}

#[test]
fn with_a_plan_an_entry_is_found_in_a_variable_file_that_agrees_with_it() {
    let dir = Dir::with_case("plans/module-help-names-map-entry");
    let source = dir.read("main.tf");
    let (call, groups) = source.split_once("  groups = ").unwrap();
    dir.write("main.tf", format!("{call}  groups = var.groups\n}}\nvariable \"groups\" {{}}\n"));
    dir.write("terraform.tfvars", format!("groups = {}", groups.trim_end().strip_suffix('}').unwrap()));
    dir.edit_json("plan.json", |plan| {
        let input = &mut plan["configuration"]["root_module"]["module_calls"]["eks"]["expressions"]["groups"];
        let value = std::mem::replace(input, json!({"references": ["var.groups"]}))["constant_value"].take();
        plan["variables"] = json!({"groups": {"value": value}});
    });
    dir.run("check plan.json").exits(1).says("terraform.tfvars:3:").says("start = 12");
    dir.replace("terraform.tfvars", "max = 30", "max = 31");
    dir.run("check plan.json").exits(1).omits("terraform.tfvars").says("in `payments` on `module.eks`");
}

#[test]
fn a_finding_points_at_the_users_entry_and_its_waiver_covers_no_other() {
    let report = Dir::with_case("source/registry-module-entry-waiver").report(".");
    let found = places(&report);
    assert!(found.contains(&"floating-launch-template . main.tf:17".into()), "{found:?}");
    assert!(found.contains(&"invalid-bounds . main.tf:19".into()), "{found:?}");
    assert_eq!(report["waived"].as_array().unwrap().len(), 1);
}

#[test]
fn with_a_plan_help_names_the_input_and_the_entry() {
    let dir = Dir::with_case("plans/module-help-names-map-entry");
    dir.run("check plan.json")
        .exits(1)
        .says("in `groups.payments` on `module.eks`")
        .says("start = 12")
        .says("main.tf:7:");
    // With the module's source absent, the entry is found by its key.
    let dir = Dir::with_case("plans/module-waiver-above-one-entry");
    dir.sh("rm -r .terraform").succeeds();
    let found = places(&dir.report("plan.json"));
    let gaps: Vec<_> = found.iter().filter(|place| place.starts_with("replace-capacity-gap")).collect();
    assert_eq!(gaps, ["replace-capacity-gap plan.json main.tf:8"]);
}

#[test]
fn a_root_module_with_a_plan_is_checked_through_the_plan_only() {
    let dir = Dir::with_plan();
    assert_eq!(inputs(&dir, "."), ["plan.json"]);
    dir.sh("mkdir away && mv plan.json away").succeeds();
    assert_eq!(inputs(&dir, ". --source ."), ["away/plan.json"]);
    assert_eq!(rules(&dir.report("main.tf")), ["count-not-ignored"]);
}

#[test]
fn a_plan_of_nothing_does_not_stand_for_the_source_beside_it() {
    let dir = Dir::with_plan();
    dir.edit_json("plan.json", |plan| plan["resource_changes"] = json!([]));
    assert_eq!(rules(&dir.report(".")), ["count-not-ignored"]);
}

#[test]
fn variable_files_come_from_flags_or_from_stacks() {
    let dir = Dir::new();
    dir.write("infra/main.tf", GROUPS).write("envs/dev.tfvars", "groups = { a = { min = 5 } }\n");
    dir.write("envs/live.tfvars", "groups = {\n  a = { min = 6 }\n}\n");
    dir.run("check .").succeeds().says("note[not-checked]: it has no instance").says("--var-file");
    dir.run("check infra --var-file envs/live.tfvars --var-file envs/dev.tfvars").succeeds().says("1 pool");
    dir.run("check infra --var-file envs/none.tfvars").refuses("envs/none.tfvars");
    dir.run("check envs/live.tfvars").refuses("give it with `--var-file`");

    dir.write("poolguard.toml", "[[stacks]]\nroot = 'infra'\nvar_files = ['envs/*.tfvars']\n");
    for arguments in [".", "infra", "--skip-unrelated envs/live.tfvars"] {
        let report = dir.report(arguments);
        assert_eq!(inputs(&dir, arguments), ["infra (envs/dev.tfvars)", "infra (envs/live.tfvars)"]);
        assert_eq!(places(&report), ["invalid-bounds infra (envs/live.tfvars) envs/live.tfvars:2"]);
    }
    dir.replace(
        "envs/live.tfvars",
        "  a =",
        "  # poolguard:ignore invalid-bounds,count-not-ignored not built yet\n  a =",
    );
    dir.run("check .").succeeds();
    dir.replace("poolguard.toml", "envs/", "other/").run("check .").refuses("no file matches");
    dir.replace("poolguard.toml", "infra", "nowhere").run("check .").refuses("`nowhere` in `stacks`");
}

#[test]
fn a_changed_file_stands_for_the_stacks_that_use_it() {
    let dir = Dir::new();
    dir.write(".git/HEAD", "")
        .write("groups/main.tf", GROUPS)
        .write("east/main.tf", CALL)
        .write("other/main.tf", GROUPS);
    for changed in ["groups/main.tf", "east/main.tf", "east/main.tf groups/main.tf", "east groups"] {
        assert_eq!(places(&dir.report(&format!("--skip-unrelated {changed}"))), ["invalid-bounds east east/main.tf:3"]);
    }
    dir.run("check east groups").exits(1);
}

#[test]
fn a_missing_module_with_pools_is_not_checked_until_that_is_accepted() {
    let call =
        "module \"eks\" {\n  source = \"git::https://me:TOKEN@example.test/eks\"\n  node_groups = var.groups\n}\n";
    let dir = Dir::new();
    dir.write("live/main.tf", call).write("other/main.tf", "");
    dir.run("check .").refuses("module.eks").says("terraform get").omits("TOKEN");
    assert_eq!(dir.report(".")["errors"][0]["rule"], "not-checked");
    dir.write("live/main.tf", format!("# poolguard:ignore not-checked its plan is checked\n{call}"))
        .run("check .")
        .succeeds();
    dir.write("live/main.tf", call.replace("var.groups", "{ web = var.web }")).run("check .").exits(2);
    dir.write("live/main.tf", call.replace("var.groups", "{}")).run("check .").succeeds();
    dir.write("live/main.tf", call).write("poolguard.toml", "exclude = ['live']").run("check .").succeeds();

    let locked = Dir::with_bundle();
    locked.write("live/main.tf", call).write("poolguard.toml", "exclude = ['live']\npolicies = ['acme']");
    locked.run("check .").refuses("module.eks");
}

#[test]
fn broken_source_fails_the_run_if_it_could_hold_or_feed_a_pool() {
    let dir = Dir::new();
    dir.write("queues/main.tf", "resource \"aws_sqs_queue\" \"a\" {\n").run("check .").succeeds();
    for (file, text, place) in [
        ("main.tf", GROUPS.replace("max_size     = 5", "max_size     = = 5"), "main.tf:10"),
        ("main.tf", GROUPS.replace("  }\n}", "  }"), "main.tf:5"),
        ("main.tf", GROUPS.replace("resource", "stray = 1\nresource"), "main.tf:5"),
        ("main.tf", GROUPS.replace('\n', "\r"), "a carriage return alone"),
        ("more.tf", "locals {\n".into(), "more.tf:1"),
        ("twice.tf", GROUPS.into(), "declared twice"),
        ("terraform.tfvars", "\ngroups = {".into(), "terraform.tfvars:2"),
    ] {
        let dir = Dir::new();
        dir.write("main.tf", GROUPS).write(file, text).run("check .").refuses(place);
    }
}

#[test]
fn blocks_over_an_unknown_value_hide_no_pool_in_silence() {
    let with_dynamic = |kind: &str, block: &str| {
        let dynamic = format!("  dynamic \"{block}\" {{\n    for_each = data.some.thing.all\n    content {{}}\n  }}\n");
        Dir::new().write("main.tf", format!("resource \"{kind}\" \"it\" {{\n{dynamic}}}\n")).run("check .").succeeds()
    };
    with_dynamic("aws_autoscaling_group", "tag").says("note[unknown-pool-type]");
    with_dynamic("google_container_cluster", "node_pool").says("note[count-not-ignored]");
}

#[test]
fn a_call_with_no_instance_hides_no_root_module_from_a_locked_rule() {
    let dir = Dir::with_bundle();
    dir.sh("rm plan.json && mkdir live && mv main.tf live").succeeds();
    dir.write("live/state.tf", "terraform {\n  backend \"s3\" {}\n}\n");
    dir.write("decoy/main.tf", "module \"live\" {\n  source = \"../live\"\n  count = 0\n}\n");
    dir.run("check . --policy acme").exits(1).says("error[count-not-ignored]");
}

#[test]
fn an_excluded_file_is_left_out_of_its_module() {
    let dir = Dir::with_case("source/eks-literals");
    dir.write("other.tf", "")
        .write("poolguard.toml", "exclude = ['main.tf']")
        .run("check .")
        .succeeds()
        .says("no pools");
}

#[test]
fn fix_pools_and_baseline_work_on_source() {
    let dir = Dir::with_case("source/eks-literals");
    assert_eq!(dir.run("pools --format json").json()["pools"].as_array().unwrap().len(), 5);
    dir.run("fix").succeeds();
    assert_eq!(rules(&dir.report(".")).len(), 2);
    dir.run("check --fail-on warning").exits(1).omits("count-not-ignored");
    dir.run("baseline").succeeds();
    dir.write("poolguard.toml", "baseline = 'poolguard-baseline.json'").run("check --fail-on warning").succeeds();
}

#[test]
fn a_waiver_of_a_rule_about_a_change_is_not_unused_without_a_plan() {
    let dir = Dir::with_case("plans/module-waiver-above-one-entry");
    dir.sh("rm plan.json && poolguard check .").succeeds().omits("unused");
}

#[test]
fn a_rule_for_plans_works_on_source() {
    let dir = Dir::with_case("source/nested-local-modules");
    let rule = r#"package main
        deny contains {"msg": "too large", "address": change.address} if {
            some change in input.resource_changes
            "create" in change.change.actions
            change.change.after.autoscaling[0].max_node_count > 7
        }"#;
    let report = dir.write("rule.rego", rule).report("--no-builtin --policy rule.rego .");
    let addresses: Vec<_> = report["findings"].as_array().unwrap().iter().map(|finding| &finding["address"]).collect();
    assert_eq!(addresses.len(), 2, "{report}");
    assert!(addresses.contains(&&json!("module.site[\"south\"].module.pool[0].google_container_node_pool.this")));
}
