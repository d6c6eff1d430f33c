//! The manual's examples. A `console` block is run, and must print what it shows. A block with
//! `title="FILE"` is written to that file first.

use std::fs;

use crate::support::daemon::start_registry;
use crate::support::{Dir, project};

/// The info string and the text of each fenced block.
fn blocks(page: &str) -> Vec<(String, String)> {
    let text = fs::read_to_string(project(page)).unwrap();
    let fenced = text.split("\n```").skip(1).step_by(2);
    fenced.map(|block| block.split_once('\n').map(|(info, body)| (info.into(), format!("{body}\n"))).unwrap()).collect()
}

fn follow(page: &str, dir: &Dir, adapt: impl Fn(&str) -> String) {
    dir.copy(&project("docs/example"), "docs/example");
    let mut ran = 0;
    for (info, body) in blocks(page) {
        let body = adapt(&body);
        if let Some((_, file)) = info.split_once("title=") {
            dir.write(file.trim_matches('"'), &body);
        } else if info == "console" {
            let (commands, shown): (Vec<_>, Vec<_>) = body.lines().partition(|line| line.starts_with("$ "));
            let script: String = commands.iter().map(|line| format!("{}\n", &line[2..])).collect();
            let printed = dir.sh(&format!("exec 2>&1\n{script}")).stdout;
            let mut lines = printed.lines();
            for line in &shown {
                let start = line.split("...").next().unwrap().trim_end();
                assert!(
                    start.is_empty() || lines.any(|printed| printed.starts_with(start)),
                    "{page}: `{line}` is not in:\n{printed}"
                );
            }
            assert_eq!(printed.contains("error: "), body.contains("error: "), "{page}:\n{printed}");
            ran += 1;
        }
    }
    assert!(ran > 0);
}

#[test]
fn the_readme() {
    follow("README.md", &Dir::new(), |text| text.replace("cargo run --release --", "poolguard"));
}

#[test]
fn checking() {
    follow("docs/checking.md", &Dir::new(), str::to_owned);
}

#[test]
fn configuration() {
    follow("docs/configuration.md", &Dir::new(), str::to_owned);
}

#[test]
fn writing_policies() {
    follow("docs/writing-policies.md", &Dir::new().using("wasm"), str::to_owned);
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
fn generated_pages_are_fresh() {
    Dir::new().sh("poolguard rules --format markdown | diff - $PROJECT/docs/rules.md").succeeds();
    Dir::new().sh("poolguard schema | diff - $PROJECT/docs/poolguard.schema.json").succeeds();
}

#[test]
fn the_workflows_pass_actionlint() {
    let dir = Dir::new().using("peers");
    let (_, recipe) = blocks("docs/ci.md").into_iter().find(|(_, body)| body.contains("runs-on")).unwrap();
    dir.copy(&project(".github"), ".github").write(".github/workflows/recipe.yml", recipe);
    dir.sh("mkdir .git && cp $PROJECT/action.yml . && actionlint").succeeds();
}

#[test]
fn the_actions_script_checks_paths_as_text() {
    let dir = Dir::with_plan().using("peers");
    let action = dir.sh("conftest parse $PROJECT/action.yml").succeeds().json();
    dir.write("step.sh", action["runs"]["steps"].as_array().unwrap().last().unwrap()["run"].as_str().unwrap());
    dir.sh("cp plan.json '$(touch oops) a.json'").succeeds();
    let variables =
        r#"PATHS=$'plan.json\n$(touch oops) a.json\n' POLICIES= FAIL_ON= SARIF=r.sarif GITHUB_STEP_SUMMARY=summary"#;
    dir.sh(&format!("{variables} bash -e step.sh"))
        .exits(1)
        .says("::error title=autoscaler-reverted")
        .says("checked 2 inputs");
    assert!(dir.read("summary").contains("7 → 2") && dir.path("r.sarif").exists() && !dir.path("oops").exists());
}
