//! Joining a plan to its Terraform source.

use serde_json::json;

use crate::support::{Dir, rules};

const UNDECIDED: &str = "`--source DIR` settles it";

#[test]
fn without_source_one_note_says_what_is_undecided() {
    let dir = Dir::with_case("plans/gke-nested-modules-odd-keys");
    dir.sh("mkdir away && mv plan.json away").succeeds();
    let run = dir.run("check away/plan.json").exits(1).says("autoscaler-reverted").omits("warning[");
    assert_eq!(run.stdout.matches(UNDECIDED).count(), 1);
    dir.run("check away/plan.json --source .").exits(1).says("warning[count-not-ignored]").omits(UNDECIDED);
    dir.run("check away/plan.json --source nowhere").refuses("`nowhere`, is not a directory");
}

#[test]
fn another_stacks_source_is_not_trusted() {
    for (ours, theirs) in
        [("falcon", "other"), ("subnet-0b22", "subnet-other"), ("frontend", "backend"), ("tier", "role")]
    {
        let dir = Dir::with_plan();
        let foreign = dir.replace("main.tf", ours, theirs).read("main.tf");
        assert_eq!(dir.report("plan.json")["findings"][0].get("location"), Some(&json!(null)));
        dir.run("fix plan.json").succeeds().says("not fixed");
        assert_eq!(dir.read("main.tf"), foreign);
    }
}

#[test]
fn a_comment_in_a_blocks_header_does_not_hide_it() {
    let dir = Dir::with_plan();
    assert_eq!(
        dir.replace("main.tf", "resource", "resource /* a b */").report("plan.json")["findings"][0]["location"]["line"],
        9
    );
}

#[test]
fn source_in_json_syntax_is_read_and_fixed() {
    let dir = Dir::with_plan();
    let pool = json!({
        "cluster_name": "falcon",
        "node_group_name": "workers",
        "node_role_arn": "arn:aws:iam::111122223333:role/falcon-nodes",
        "subnet_ids": ["subnet-0a11", "subnet-0b22"],
        "labels": {"tier": "frontend"},
        "scaling_config": {"desired_size": 2, "min_size": 2, "max_size": 10},
    });
    dir.write("main.tf", "")
        .write("main.tf.json", format!("{:#}", json!({"resource": {"aws_eks_node_group": {"workers": pool}}})));
    assert_eq!(
        dir.report("plan.json")["findings"][0]["location"],
        json!({"file": "main.tf.json", "line": 12, "column": 11})
    );
    dir.run("fix plan.json").succeeds();
    let lifecycle = &dir.read_json("main.tf.json")["resource"]["aws_eks_node_group"]["workers"]["lifecycle"];
    assert_eq!(*lifecycle, json!({"ignore_changes": ["scaling_config[0].desired_size"]}));
}

#[test]
fn a_downloaded_module_is_read_through_modules_json_and_never_edited() {
    let dir = Dir::with_case("plans/report-002-console-resize-replaces-pool");
    dir.write("plan.json", dir.read("plan.json").replace("./modules/platform", "example/platform/google"));
    dir.replace("main.tf", "./modules/platform", "example/platform/google");
    assert_eq!(dir.report("plan.json")["findings"][0]["location"]["file"], "main.tf");
    dir.sh("mkdir -p .terraform/modules && mv modules/platform .terraform/modules").succeeds();
    let installed = json!({"Modules": [{"Key": "platform", "Source": "example/platform/google", "Dir": ".terraform/modules/platform"}]});
    let report = dir.write(".terraform/modules/modules.json", installed.to_string()).report("plan.json");
    assert!(rules(&report).contains(&"initial-count-replace"));
    assert_eq!(report["findings"][0]["location"]["file"], "main.tf");
    dir.run("fix plan.json").succeeds().says("changed: 0 file(s)");
    dir.write(".terraform/modules/platform/broken.tf", "{").run("check plan.json").refuses("platform/broken.tf:1");
}

#[test]
fn broken_source_is_an_error() {
    let dir = Dir::with_plan();
    dir.write("other.tf", "\nlocals {\n").run("check plan.json").refuses("other.tf:2: not valid HCL");
}
