//! Real Terraform plans the source that `poolguard fix` wrote. It runs with no network at all.

use serde_json::{Value, json};

use crate::installed::tools;
use crate::support::{Dir, rules};

/// Writes a state of these resources of a plan's `prior_state`, so that no cloud is asked for them.
pub fn write_state(dir: &Dir, resources: &[Value]) {
    let stored = |resource: &Value| {
        let instance = json!({"schema_version": resource["schema_version"], "attributes": resource["values"]});
        let provider = format!("provider[{}]", resource["provider_name"]);
        json!({"mode": "managed", "type": resource["type"], "name": resource["name"], "provider": provider, "instances": [instance]})
    };
    let resources: Vec<_> = resources.iter().map(stored).collect();
    dir.write(
        "terraform.tfstate",
        json!({"version": 4, "serial": 1, "lineage": "test", "resources": resources}).to_string(),
    );
}

/// Writes `plan.json`, after the command `first`.
pub fn plan(dir: &Dir, first: &str) {
    let plugins = tools("terraform").with_file_name("plugins");
    let steps = format!(
        "(test -d .terraform || terraform init -plugin-dir=\"{}\") && {first} && terraform plan -refresh=false -out=tfplan \
         && terraform show -json tfplan > plan.json",
        plugins.display()
    );
    dir.sh(&format!(
        "CHECKPOINT_DISABLE=1 AWS_EC2_METADATA_DISABLED=true unshare --map-root-user --net sh -c '{steps}'"
    ))
    .succeeds();
}

fn the_count_stays_once_fixed(case: &str) {
    let dir = Dir::with_case(case).using("terraform");
    write_state(
        &dir,
        dir.read_json("plan.json")["prior_state"]["values"]["root_module"]["resources"].as_array().unwrap(),
    );
    // A plan with no refresh shows no drift, and `fix` edits only where drift explains the change.
    dir.write("refreshed.json", dir.read("plan.json"));
    plan(&dir, "terraform fmt -check");
    assert!(rules(&dir.report("plan.json")).contains(&"autoscaler-reverted"));
    dir.run("check tfplan").refuses("this is a binary plan file");
    dir.run("fix refreshed.json").succeeds();
    plan(&dir, "terraform fmt -check");
    dir.run("check plan.json --fail-on warning").succeeds();
    for pool in dir.run("pools plan.json --format json").json()["pools"].as_array().unwrap() {
        assert_eq!((&pool["planned"], pool["owner"].as_str()), (&pool["live"], Some("autoscaler")));
    }
}

#[test]
fn on_eks() {
    the_count_stays_once_fixed("plans/eks-desired-size-reverted");
}

#[test]
fn on_gke() {
    the_count_stays_once_fixed("plans/report-002-node-count-variant");
}
