//! What each report format promises. `snapshots` holds their exact text.

use serde_json::json;

use crate::support::{Dir, FORMATS, PINNED, exit_code_of_failure};

#[test]
fn text_reads_like_a_compilers() {
    let expected = "\
error[autoscaler-reverted]: this apply undoes the autoscaler: 7 nodes → 2
 --> main.tf:9:5
  |
9 |     desired_size = 2
  |     ^^^^^^^^^^^^^^^^ aws_eks_node_group.workers, in plan.json
  |
  = help: ";
    let run =
        Dir::with_plan().run("check plan.json").exits(1).says("ignore_changes = [scaling_config[0].desired_size]");
    assert!(run.stdout.contains(&format!("\n\n{expected}")), "{}", run.stdout);
    assert!(run.stdout.ends_with("checked 1 input with 1 pool: 1 error; `poolguard fix` may fix 1\n"));
}

#[test]
fn names_stay_text_in_every_format() {
    let dir = Dir::with_hostile_names();
    for format in FORMATS {
        let run = dir.run(&format!("check . --fail-on warning --format {format}"));
        let run = run.exits(exit_code_of_failure(format)).says("@team");
        run.omits("\u{1b}").omits("\u{202e}").omits("\n::error::x").omits("##[");
    }
    dir.run("pools .").succeeds().says("@team").omits("\u{1b}").omits("\n::error::x");
    let name = "MachineDeployment/a\"b\n::error::x ##[error] 100% | <img> @team \u{1b}[31m \u{202e} ```";
    assert_eq!(dir.report(".")["findings"][0]["address"], name);
}

#[test]
fn github_annotations_are_escaped_and_relative_to_the_repository() {
    let dir = Dir::with_hostile_names();
    dir.run("check . --format github")
        .exits(1)
        .says("::warning title=count-not-ignored,file=a%2Cb%3A c.yaml,line=9,col=3::")
        .says("100%25");
    dir.sh("mkdir .git stack && mv *.tf plan.json stack && cd stack && poolguard check --format github")
        .exits(1)
        .says("file=stack/main.tf,line=9");
}

#[test]
fn gitlab_fingerprints_survive_moved_lines() {
    let dir = Dir::with_plan();
    let before = dir.run("check plan.json --format gitlab").json();
    let after = dir.replace("main.tf", "resource", "\n\nresource").run("check plan.json --format gitlab").json();
    assert_eq!(after[0]["location"], json!({"path": "main.tf", "lines": {"begin": 11}}));
    assert_eq!(after[0]["fingerprint"].as_str().unwrap(), before[0]["fingerprint"]);
}

#[test]
fn atlantis_gets_its_verdict_as_text() {
    let dir = Dir::with_plan();
    assert!(dir.run("check plan.json --format atlantis").succeeds().stdout.starts_with("FAIL - poolguard: 1 failure"));
    assert!(dir.run("check plan.json --policy missing --format atlantis").succeeds().stdout.starts_with("FAIL"));
    dir.write("fail.yaml", PINNED.replace("web", "failover"))
        .run("check fail.yaml --format atlantis")
        .succeeds()
        .says("PASS")
        .omits("fail");
    dir.run("check plan.json --format atlantis --format json=r.json").exits(1);
}

#[test]
fn reports_overwrite_neither_each_other_nor_an_input() {
    let dir = Dir::with_plan();
    dir.run("check plan.json --format json --format sarif").refuses("two formats share one output");
    dir.run("check plan.json --format json=a --format sarif=./a").refuses("two formats share one output");
    dir.run("check plan.json --format text=main.tf").refuses("would overwrite an input");
    dir.run("check plan.json --format json=./plan.json").refuses("would overwrite an input");
    dir.run("check . --format json=plan.json").refuses("would overwrite an input");
    dir.run("check plan.json").exits(1);
}
