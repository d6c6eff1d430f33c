//! The manual's examples that need a toolchain or a registry, and the GitHub workflows.

use crate::installed::start_registry;
use crate::support::changes::pool;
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
fn start() {
    let dir = Dir::new();
    dir.copy(&project("docs/example"), "infra").sh("rm infra/plan.json").succeeds();
    dir.write("clusters/web.yaml", pool("web", 9)).branch_off();
    // The repository is one of its own, with no copy of the manual's example.
    follow("docs/start.md", &dir, |text| text.replace("$ poolguard pools", "$ rm -r docs; poolguard pools"));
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
    let recipes = ["docs/ci.md", "docs/start.md"].into_iter().flat_map(blocks);
    for (at, (_, recipe)) in recipes.filter(|(_, body)| body.contains("runs-on")).enumerate() {
        // With the Action at hand, actionlint checks the inputs that it is given.
        dir.write(format!(".github/workflows/recipe-{at}.yml"), recipe.replace("OWNER/poolguard@v0.1.0", "./"));
    }
    dir.sh("mkdir .git && cp $PROJECT/action.yml . && actionlint").succeeds();
}
