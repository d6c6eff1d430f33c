//! The manual's recipes, each taken from its page. Terraform, OpenTofu and Terragrunt run with no network at all.

use serde_json::{Value, json};

use crate::control_plane::ControlPlane;
use crate::installed::{make_certificates, tools};
use crate::release::Release;
use crate::support::changes::{NINE_TO_NONE, pool};
use crate::support::daemon::wait_for;
use crate::support::manual::block_with;
use crate::support::{Dir, INVERTED, PINNED, Run};

const CI: &str = "docs/ci.md";

/// A built-in resource needs no provider, which would take seconds to load for each plan.
const MODULE: &str = "variable \"size\" {}\nresource \"terraform_data\" \"pool\" { input = var.size }\n";
const TOO_SMALL: &str =
    "package main\ndeny contains \"too small\" if input.resource_changes[_].change.after.input == \"2\"\n";

fn with_module() -> Dir {
    let dir = Dir::new().using("recipes").using("peers");
    dir.write("main.tf", MODULE).write("size.rego", TOO_SMALL).write("poolguard.toml", "policies = ['size.rego']");
    dir
}

/// Runs a script that plans a pool of this size.
fn offline(dir: &Dir, size: u32, script: &str) -> Run {
    dir.write("script", script).sh(&format!(
        "TF_VAR_size={size} CHECKPOINT_DISABLE=1 AWS_EC2_METADATA_DISABLED=true unshare --map-root-user --net sh -e script"
    ))
}

fn yaml_with(dir: &Dir, text: &str) -> Value {
    dir.write("recipe.yaml", block_with(CI, text)).sh("conftest parse recipe.yaml").succeeds().json()
}

/// Runs a block of shell, with its `/tmp` inside the test's own directory.
fn shell_with(dir: &Dir, page: &str, text: &str) -> Run {
    dir.sh(&format!("set -e; mkdir -p .tmp\n{}", block_with(page, text).replace("/tmp/", ".tmp/")))
}

#[test]
fn a_release_is_installed_only_if_its_checksum_holds() {
    let dir = Dir::with_plan().using("recipes");
    let release = Release::publish(&dir);
    let recipe =
        block_with("docs/install.md", "curl").replace("https://github.com/OWNER", &format!("{}/acme", release.server));
    dir.sh(&recipe).succeeds();
    dir.sh("./poolguard check plan.json").exits(1).says("7 nodes → 2");
    dir.sh(&format!("rm poolguard && echo >> $(echo {}/*.tar.gz)", Release::files())).succeeds();
    dir.sh(&recipe).exits(1).says("FAILED");
    assert!(!dir.path("poolguard").exists());
}

#[test]
fn github_makes_the_plan_that_it_gives_the_action() {
    let dir = with_module();
    let steps = yaml_with(&dir, "upload-sarif")["jobs"]["plan"]["steps"].take();
    offline(&dir, 2, steps[2]["run"].as_str().unwrap()).succeeds();
    dir.run(&format!("check {}", steps[3]["with"]["paths"])).exits(1).says("too small");
}

#[test]
fn gitlab_gets_its_reports() {
    let dir = with_module();
    let job = yaml_with(&dir, "codequality")["poolguard"].take();
    let script: Vec<_> = job["script"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    offline(&dir, 9, &script.join("\n")).succeeds();
    offline(&dir, 2, &script.join("\n")).exits(1);
    for file in job["artifacts"]["reports"].as_object().unwrap().values() {
        assert!(dir.read(file.as_str().unwrap()).contains("too small"), "{file}");
    }
}

#[test]
fn atlantis_gets_a_verdict_that_an_owner_can_overrule() {
    let dir = Dir::with_plan().using("peers");
    let config = yaml_with(&dir, "custom_policy_check");
    assert!(config["policies"]["owners"]["users"][0].is_string());
    let workflow = &config["workflows"][config["repos"][0]["workflow"].as_str().unwrap()];
    let step = format!("SHOWFILE=$PWD/plan.json; {}", workflow["policy_check"]["steps"][1]["run"].as_str().unwrap());
    let verdict = dir.sh(&step).succeeds().says("main.tf:9").stdout;
    assert!(verdict.starts_with("FAIL - poolguard: 1 failure"), "{verdict}");
    dir.write("poolguard.toml", "rules.autoscaler-reverted = 'warning'");
    assert!(!dir.sh(&step).succeeds().says("PASS").stdout.to_lowercase().contains("fail"));
}

fn terragrunt_checks_only_the_plan_just_made(program: &str) {
    let dir = with_module();
    let unit =
        "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\nterraform { source = \"../../module\" }\n";
    dir.write("live/root.hcl", block_with(CI, "after_hook")).write("live/east/terragrunt.hcl", unit);
    dir.write("module/main.tf", MODULE);
    let terragrunt =
        |size, arguments| offline(&dir, size, &format!("cd live/east; TG_TF_PATH={program} terragrunt {arguments}"));
    for arguments in ["plan -out=tfplan", "plan", "plan -out 'my plan'", "run --all --out-dir plans plan"] {
        terragrunt(9, arguments).succeeds().says("no findings");
        terragrunt(2, arguments).exits(1).says("too small");
    }
    terragrunt(2, "plan -detailed-exitcode").exits(1).says("too small");
    terragrunt(9, "plan -detailed-exitcode").exits(2).says("no findings");
    // The last plan passed, and this run makes none.
    terragrunt(9, "plan -var unknown=1").exits(1).says("east: it is empty");
}

#[test]
fn terragrunt_with_terraform() {
    terragrunt_checks_only_the_plan_just_made("terraform");
}

#[test]
fn terragrunt_with_opentofu() {
    terragrunt_checks_only_the_plan_just_made("tofu");
}

/// Puts a script on `PATH`, for a program that needs a server or that conda-forge lacks.
fn stand_in(dir: &mut Dir, program: &str, script: &str) {
    dir.write(format!(".tmp/bin/{program}"), format!("#!/bin/sh\n{script}\n")).sh("chmod +x .tmp/bin/*").succeeds();
    dir.programs.push(dir.path(".tmp/bin"));
}

#[test]
fn what_argo_cd_and_flux_render_is_compared() {
    let mut dir = Dir::new().using("renderers");
    stand_in(&mut dir, "argocd", r#"git show "$5:pools/web.yaml""#);
    stand_in(&mut dir, "flux", r#"kustomize build "$6""#);
    dir.write("pools/kustomization.yaml", "resources: [web.yaml]").write("pools/web.yaml", pool("web", 9)).branch_off();
    dir.git("update-ref refs/remotes/origin/main main").write("pools/web.yaml", pool("web", 0)).commit();
    let printed = shell_with(&dir, CI, "argocd app").succeeds().stdout;
    assert_eq!(printed.matches(NINE_TO_NONE).count(), 2, "{printed}");
}

#[test]
fn rendered_output_is_checked_and_a_renderer_that_fails_is_no_pass() {
    let mut dir = Dir::new().using("renderers");
    stand_in(&mut dir, "crossplane", "cat overlays/prod/pool.yaml");
    dir.write("chart/Chart.yaml", "{apiVersion: v2, name: pools, version: 1.0.0}").write("chart/values.yaml", "min: 9");
    dir.write("chart/templates/pool.yaml", INVERTED.replace('9', "{{ .Values.min }}"));
    dir.write("overlays/prod/kustomization.yaml", "resources: [pool.yaml]").write("overlays/prod/pool.yaml", INVERTED);
    for line in block_with(CI, "helm template").lines() {
        dir.sh(line).exits(1).says("invalid-bounds");
        dir.sh(&format!("cd chart/templates && {line}")).refuses("it is empty");
    }
}

#[test]
fn the_gate_on_recycled_nodes_fails_closed() {
    let dir = Dir::with_plan().using("recipes");
    let gate = || shell_with(&dir, "docs/impact.md", "jq -e");
    gate().exits(1);
    for (nodes, code) in [(50, 0), (51, 1)] {
        dir.edit_json("plan.json", |plan| {
            plan["resource_drift"].take();
            let change = &mut plan["resource_changes"][0]["change"];
            for (side, version) in [("before", "1.32"), ("after", "1.33")] {
                change[side]["version"] = version.into();
                change[side]["scaling_config"] = json!([{"desired_size": nodes, "min_size": nodes, "max_size": nodes}]);
            }
        });
        gate().exits(code);
    }
    dir.write("plan.json", "");
    gate().exits(1);
}

fn definition(kind: &str) -> Value {
    let plural = format!("{}s", kind.to_lowercase());
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.cluster.x-k8s.io")},
        "spec": {
            "group": "cluster.x-k8s.io",
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1beta1", "served": true, "storage": true, "schema": schema}],
        },
    })
}

#[test]
fn dumps_are_made_with_the_real_kubectl() {
    let mut dir = Dir::with_plan().using("kubernetes").using("renderers");
    make_certificates(&dir);
    let control_plane = ControlPlane::start(&dir, "");
    let kubectl = format!(
        "exec '{}/kubectl' --kubeconfig /dev/null --cache-dir .tmp/cache --server {} --certificate-authority ca.pem \
         --client-certificate client.pem --client-key client.key \"$@\"",
        tools("recipes").display(),
        control_plane.url
    );
    stand_in(&mut dir, "kubectl", &kubectl);
    let kinds = format!("{}{}", definition("MachineDeployment"), definition("MachinePool"));
    dir.write("kinds.json", kinds).write("clusters/prod/web.yaml", pool("web", 9));
    dir.write("live.yaml", pool("web", 12) + "status: {replicas: 12}\n");
    dir.write("pinned.yaml", PINNED.replace("web", "pinned"));
    for file in ["kinds.json", "live.yaml", "pinned.yaml"] {
        wait_for(file, || (dir.sh(&format!("kubectl apply --server-side -f {file}")).code == Some(0)).then_some(()));
    }

    dir.git("init --quiet").git("add clusters").git("commit --quiet --message start");
    dir.git("update-ref refs/remotes/origin/main HEAD").write("clusters/prod/web.yaml", pool("web", 0));
    shell_with(&dir, CI, "kubectl get").succeeds().says("12 nodes → 0");
    // Only the managed fields show that an applier pins the count.
    dir.run("check .tmp/live.json").says("warning[count-not-ignored]");
    dir.sh("kubectl get machinedeployments -o json | poolguard check -").says("--show-managed-fields");

    shell_with(&dir, "docs/changes.md", "nodes,pods,pdb").exits(1).says("7 nodes → 2");
    shell_with(&dir, "docs/changes.md", "--raw").succeeds();
    dir.run("check plan.json --live cluster.json --live budgets.json").exits(1).says("7 nodes → 2");
}
