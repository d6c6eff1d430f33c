//! The manual's examples that need a toolchain or a registry, and the GitHub workflows.

use crate::installed::start_registry;
use crate::support::changes::{NINE_TO_NONE, dump, pool};
use crate::support::manual::{blocks, follow};
use crate::support::{Dir, project};

#[test]
fn writing_policies() {
    follow("docs/writing-policies.md", &Dir::new().using("wasm"), str::to_owned);
}

#[test]
fn changes() {
    let dir = Dir::new().using("renderers");
    follow("docs/changes.md", &dir, |text| {
        text.replace("git commit", "git -c user.name=a -c user.email=a@example.test commit")
    });
}

#[test]
fn bundles() {
    let dir = Dir::new();
    let (_registry, address) = start_registry(&dir, "");
    follow("docs/bundles.md", &dir, |text| {
        text.replace("registry.example.com", &address).replace("$ poolguard", "$ POOLGUARD_PLAIN_HTTP=true poolguard")
    });
}

#[test]
fn the_workflows_pass_actionlint() {
    let dir = Dir::new().using("peers");
    dir.copy(&project(".github"), ".github");
    for (at, (_, recipe)) in blocks("docs/ci.md").iter().enumerate().filter(|(_, (_, body))| body.contains("runs-on")) {
        dir.write(format!(".github/workflows/recipe-{at}.yml"), recipe);
    }
    dir.sh("mkdir .git && cp $PROJECT/action.yml . && actionlint").succeeds();
}

#[test]
fn the_actions_script_checks_paths_as_text() {
    let dir = Dir::with_plan().using("peers");
    let action = dir.sh("conftest parse $PROJECT/action.yml").succeeds().json();
    dir.write("step.sh", action["runs"]["steps"].as_array().unwrap().last().unwrap()["run"].as_str().unwrap());
    dir.sh("cp plan.json '$(touch oops) a.json'").succeeds();
    let variables =
        "PATHS='plan.json\n$(touch oops) a.json\n' POLICIES= FAIL_ON= SARIF=r.sarif GITHUB_STEP_SUMMARY=summary";
    dir.sh(&format!("{variables} bash -e step.sh"))
        .exits(1)
        .says("::error title=autoscaler-reverted")
        .says("checked 2 inputs");
    assert!(dir.read("summary").contains("7 → 2") && dir.path("r.sarif").exists() && !dir.path("oops").exists());
}

#[test]
fn the_action_compares_and_renders() {
    let dir = Dir::new().using("peers").using("renderers");
    let action = dir.sh("conftest parse $PROJECT/action.yml").succeeds().json();
    dir.write("step.sh", action["runs"]["steps"].as_array().unwrap().last().unwrap()["run"].as_str().unwrap());
    for (version, replicas) in [("old one", 9), ("new", 0)] {
        dir.write(format!("{version}/kustomization.yaml"), "{namePrefix: east-, resources: [web.yaml]}");
        dir.write(format!("{version}/web.yaml"), pool("web", replicas));
    }
    dir.write("a dump.json", dump(&[("east-web", 7)]));
    let step = |variables| dir.sh(&format!("PATHS=new GITHUB_STEP_SUMMARY=summary {variables} bash -e step.sh"));
    step("BASE='old one' RENDER=true").says("east-web").says(NINE_TO_NONE);
    step("BASE='old one' RENDER=true LIVE='a dump.json\n'").says("7 nodes → 0");
    step("RENDER=yes").refuses("true or false");
}
