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

#[test]
fn the_summary_offers_a_fix_only_in_the_users_own_files() {
    let (dir, offer) = (Dir::with_plan(), "`poolguard fix` may fix 1");
    dir.run("check - < plan.json").exits(1).says(offer);
    dir.sh(
        "mkdir .terragrunt-cache && cp *.* .terragrunt-cache && cd .terragrunt-cache && poolguard check - < plan.json",
    )
    .says("main.tf:9:5")
    .omits(offer);
    dir.run("check plan.json missing.json").exits(2).omits(offer);
    dir.write("pool.yaml", PINNED).run("check pool.yaml").says(offer);
    dir.run("check - --stdin-name pool.yaml < pool.yaml").says("count-not-ignored").omits(offer);
}

#[test]
fn findings_with_one_address_are_told_apart() {
    let dir = Dir::new();
    dir.write("east.yaml", PINNED).write("west.yaml", PINNED);
    dir.run("fix --diff east.yaml").says("on MachineDeployment/web\n");
    dir.run("fix .").succeeds().says("MachineDeployment/web in east.yaml").says("MachineDeployment/web in west.yaml");
}

#[test]
fn a_hard_link_is_not_split() {
    let dir = Dir::new();
    dir.write("pool.yaml", PINNED).sh("ln pool.yaml other && poolguard fix pool.yaml").succeeds().says("hard links");
    assert_eq!(dir.read("pool.yaml"), PINNED);
}

#[test]
fn a_link_is_followed_only_within_the_checkout() {
    for (setup, input, is_edited) in [
        ("ln -s ../../out/main.tf repo/stack", "repo", false),
        ("ln -s ../../out/main.tf repo/stack", "repo/stack/plan.json", false),
        ("ln -s ../../out/main.tf repo/stack && mkdir repo/.git", ".", false),
        ("ln -s ../../out/main.tf repo/stack && mkdir .git out/.git", "repo", false),
        ("ln -s ../../out/main.tf repo/stack && mkdir .git", "repo/stack/plan.json", true),
        ("mv repo/stack/plan.json out && ln -s ../out repo/chosen", "repo/chosen/plan.json", true),
    ] {
        let dir = Dir::with_plan();
        dir.sh(&format!("mkdir -p repo/stack out && mv main.tf out && mv plan.json repo/stack && {setup}")).succeeds();
        let run = dir.run(&format!("fix {input}")).succeeds();
        assert_eq!(dir.read("out/main.tf").contains("ignore_changes"), is_edited, "{setup}: {run:?}");
        assert_eq!(run.stderr.contains("leads out of the checkout"), !is_edited, "{setup}: {run:?}");
    }
}

#[test]
fn a_module_behind_a_link_out_of_the_checkout_stays_advice() {
    for target in ["out/pool", "out/wrapper"] {
        let dir = Dir::with_plan();
        dir.sh(&format!("mkdir -p repo/.git out/pool && mv main.tf out/pool && ln -s ../{target} repo/linked"))
            .succeeds();
        dir.write("out/wrapper/main.tf", "module \"pool\" {\n  source = \"../pool\"\n}\n");
        dir.write("repo/main.tf", "module \"pool\" {\n  source = \"./linked\"\n}\n");
        dir.run("fix repo").succeeds().says("leads out of the checkout").says("changed: 0");
    }
}

#[test]
fn a_failed_write_leaves_its_file_and_says_what_was_written() {
    let dir = Dir::new();
    let large = PINNED.replace("web", "large") + &"# padding\n".repeat(1 << 20);
    dir.write("repo/a.yaml", PINNED).write("repo/b.yaml", &large).write("repo/c.yaml", PINNED);
    let run = dir.sh("trap '' XFSZ; ulimit -f 8192; poolguard fix repo").refuses("error: repo/b.yaml");
    run.says("wrote: repo/a.yaml")
        .says("wrote: repo/c.yaml")
        .says("not fixed: count-not-ignored on MachineDeployment/large")
        .omits("\nfixed: count-not-ignored on MachineDeployment/large")
        .says("changed: 2 file(s)");
    assert!(dir.read("repo/b.yaml") == large);
}

#[test]
fn a_patch_shows_no_line_that_may_hold_a_secret() {
    let is_withheld = |dir: &Dir, input: &str| {
        let run = dir.run(&format!("fix --diff {input}")).succeeds().says("may hold secrets").omits("CANARY");
        assert_eq!(run.stdout, "");
    };
    for manifest in [
        PINNED.replace("replicas: 3", "replicas: 3 # CANARY"),
        PINNED.replace("\n  replicas: 3\n  clusterName: east", " {replicas: 3, clusterName: CANARY}"),
    ] {
        is_withheld(Dir::new().write("pool.yaml", manifest), "pool.yaml");
    }
    let with_list = |rest: &str| {
        let dir = Dir::with_plan();
        let lifecycle = format!("  lifecycle {{\n    ignore_changes = [tags]{rest}\n  }}\n  scaling_config");
        dir.replace("main.tf", "  scaling_config", &lifecycle);
        dir
    };
    is_withheld(&with_list(" # CANARY"), "plan.json");
    with_list("").run("fix --diff plan.json").says(&format!("+    ignore_changes = [tags, {IGNORE}]"));
}

#[test]
fn a_patch_of_json_source_only_adds_lines() {
    let dir = Dir::with_plan();
    let mut block = serde_json::json!({"scaling_config": {"desired_size": 2, "min_size": 2, "max_size": 10}});
    let plan = dir.read_json("plan.json");
    for (name, expression) in plan["configuration"]["root_module"]["resources"][0]["expressions"].as_object().unwrap() {
        if let Some(value) = expression.get("constant_value") {
            block[name] = value.clone();
        }
    }
    let source = serde_json::json!({"resource": {"aws_eks_node_group": {"workers": block}}});
    let run = dir.write("main.tf.json", format!("{source:#}")).sh("rm main.tf && poolguard fix --diff plan.json");
    run.succeeds().says("\"ignore_changes\"").omits("\n-");
}

#[test]
fn a_file_that_no_patch_can_change_is_named() {
    let dir = Dir::new();
    let utf16: Vec<_> = format!("\u{feff}{PINNED}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    dir.write("wide.yaml", utf16).run("fix --diff wide.yaml").succeeds().says("wide.yaml: the edit").omits("@@");
    let run = dir.write("pool.yaml", PINNED).sh("mkdir in && cd in && poolguard fix --diff ../pool.yaml");
    run.succeeds().says("../pool.yaml: the edit").omits("@@");
}

#[test]
fn a_placeholder_keeps_its_spelling() {
    for count in ["${DESIRED}", "\"${DESIRED}\""] {
        let dir = Dir::new();
        let head = "apiVersion: eks.aws.upbound.io/v1beta2\nkind: NodeGroup\nmetadata:\n  name: a\nspec:\n";
        let sizes = format!("      desiredSize: {count}\n      minSize: 1\n      maxSize: 9\n");
        dir.write("pool.yaml", format!("{head}  forProvider:\n    scalingConfig:\n{sizes}"))
            .run("fix pool.yaml")
            .succeeds();
        assert!(dir.read("pool.yaml").contains(&format!("desiredSize: {count}\n")));
    }
}

#[test]
fn hundreds_of_pools_in_one_object_are_all_fixed() {
    let mut cluster = String::from("apiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\nmetadata:\n  name: c\n");
    cluster += "spec:\n  topology:\n    workers:\n      machineDeployments:\n";
    let bound = "cluster.x-k8s.io/cluster-api-autoscaler-node-group";
    for number in 0..200 {
        cluster += &format!("      - name: p{number}\n        replicas: 2\n        metadata:\n");
        cluster += &format!("          annotations: {{{bound}-min-size: '1', {bound}-max-size: '9'}}\n");
    }
    let dir = Dir::new();
    dir.write("cluster.yaml", &cluster).run("fix cluster.yaml").succeeds();
    assert_eq!(dir.read("cluster.yaml"), cluster.replace("        replicas: 2\n", ""));
}
