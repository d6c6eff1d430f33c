//! The manual's examples that need a toolchain or a registry, and the GitHub workflows.

use crate::installed::start_registry;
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
