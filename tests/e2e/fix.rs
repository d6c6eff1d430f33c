//! `poolguard fix`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Dir, PINNED, case_inputs};

const IGNORE: &str = "scaling_config[0].desired_size";

fn verdicts(report: &Value) -> BTreeSet<String> {
    let serious = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] != "note");
    serious
        .map(|finding| format!("{} on {}", finding["rule"].as_str().unwrap(), finding["address"].as_str().unwrap()))
        .collect()
}

#[test]
fn every_fixable_case_is_fixed_for_good_with_no_new_finding() {
    let mut fixed_in_all = 0;
    for input in case_inputs() {
        let (dir, name) = (Dir::new(), input.file_name().unwrap().to_str().unwrap());
        let before = verdicts(&dir.copy(input.parent().unwrap(), ".").report(name));
        let run = dir.run(&format!("fix {name}")).succeeds();
        let after = verdicts(&dir.report(name));
        assert!(after.is_subset(&before), "{input:?}: {after:?}");
        for fixed in run.stderr.lines().filter_map(|line| line.strip_prefix("fixed: ")) {
            // What an old plan does stays in it; only the next plan shows that edit.
            let is_in_the_plan = name == "plan.json" && !fixed.contains("-not-ignored on");
            let is_partial = run.stderr.contains(&format!("not fixed: {fixed}"));
            assert!(is_in_the_plan || is_partial || !after.contains(fixed), "{input:?}: {fixed}");
            fixed_in_all += 1;
        }
        dir.run(&format!("fix {name}")).succeeds().says("changed: 0 file(s)");
    }
    assert!(fixed_in_all > 30);
}

#[test]
fn comments_line_ends_and_modes_are_kept() {
    let dir = Dir::new();
    let before = format!("\u{feff}# head\n{PINNED}# tail\n").replace('\n', "\r\n");
    dir.write("pool.yaml", &before)
        .sh("chmod 751 pool.yaml && ln -s pool.yaml link.yaml && poolguard fix link.yaml")
        .succeeds();
    assert_eq!(dir.read("pool.yaml"), before.replace("  replicas: 3\r\n", ""));
    assert_eq!(dir.sh("stat --format %a pool.yaml && test -L link.yaml").succeeds().stdout, "751\n");
}

#[test]
fn an_existing_list_keeps_its_layout() {
    for (before, after) in [
        ("[]", format!("[{IGNORE}]")),
        ("[\n      # none\n    ]", format!("[\n      # none\n      {IGNORE},\n    ]")),
        ("[tags]", format!("[tags, {IGNORE}]")),
        ("[\n      tags # ours\n    ]", format!("[\n      tags, # ours\n      {IGNORE},\n    ]")),
    ] {
        let dir = Dir::with_plan();
        let lifecycle = |list: &str| format!("  lifecycle {{\n    ignore_changes = {list}\n  }}\n  scaling_config");
        let source = dir.read("main.tf");
        dir.replace("main.tf", "  scaling_config", &lifecycle(before)).run("fix plan.json").succeeds();
        assert_eq!(dir.read("main.tf"), source.replace("  scaling_config", &lifecycle(&after)));
    }
}

#[test]
fn the_override_file_whose_list_wins_is_edited() {
    let dir = Dir::with_plan();
    let source = dir.read("main.tf");
    dir.write(
        "override.tf",
        "resource \"aws_eks_node_group\" \"workers\" {\n  lifecycle {\n    ignore_changes = [tags]\n  }\n}\n",
    );
    dir.run("fix plan.json").succeeds();
    assert!(dir.read("override.tf").contains(&format!("[tags, {IGNORE}]")));
    assert_eq!(dir.read("main.tf"), source);
}

#[test]
fn a_block_whose_instances_disagree_is_left_alone() {
    let dir = Dir::with_plan();
    dir.edit_json("plan.json", |plan| {
        let mut fixed_size = plan["resource_changes"][0].clone();
        fixed_size["address"] = "aws_eks_node_group.workers[1]".into();
        for side in ["before", "after"] {
            fixed_size["change"][side]["scaling_config"][0] =
                serde_json::json!({"desired_size": 2, "min_size": 2, "max_size": 2});
        }
        plan["resource_changes"].as_array_mut().unwrap().push(fixed_size);
    });
    dir.run("fix plan.json").succeeds().says("other instances of its block do not want this edit").says("changed: 0");
}

#[test]
fn an_anchor_with_another_user_is_left_alone() {
    let dir = Dir::new();
    dir.write("pool.yaml", PINNED.replace("spec:", "spec: &shared") + "copy: *shared\n");
    dir.run("fix pool.yaml").succeeds().says("other users of a YAML anchor").says("changed: 0");
}

#[test]
fn narrowing_an_ignore_stays_advice() {
    Dir::with_case("plans/report-000-ignore-whole-block")
        .run("fix plan.json")
        .succeeds()
        .says("not fixed: ignore-too-broad")
        .says("changed: 0");
}

#[test]
fn an_orphaned_crossplane_pool_stays_undeletable() {
    let dir = Dir::with_case("manifests/report-gke-late-init-as-written");
    dir.replace("manifest.yaml", "\nspec:\n", "\nspec:\n  deletionPolicy: Orphan\n")
        .run("fix manifest.yaml")
        .succeeds();
    assert!(dir.read("manifest.yaml").contains("managementPolicies: [Observe, Create, Update]\n"));
}

#[test]
fn a_raised_count_with_no_drift_is_taken_as_intended() {
    let dir = Dir::with_plan();
    dir.edit_json("plan.json", |plan| {
        plan["resource_drift"].take();
        let scaling = &mut plan["resource_changes"][0]["change"];
        scaling["before"]["scaling_config"][0]["desired_size"] = 2.into();
        scaling["after"]["scaling_config"][0]["desired_size"] = 8.into();
    });
    dir.run("fix plan.json").succeeds().says("not fixed: autoscaler-reverted").says("changed: 0");
}

#[test]
fn only_the_users_own_files_are_edited() {
    let dir = Dir::with_plan();
    dir.sh("mkdir .terragrunt-cache && cp *.* .terragrunt-cache && cd .terragrunt-cache && poolguard fix plan.json")
        .succeeds()
        .says("downloaded module");
    dir.write("pool.yaml", PINNED).run("fix - < pool.yaml").succeeds().says("it was not read from a file");
    dir.run("fix - < plan.json").succeeds().says("changed: 1 file(s)");
}
