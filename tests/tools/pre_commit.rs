//! The hooks, under the real pre-commit and the manual's configuration.

use crate::release::{Release, TAG};
use crate::support::changes::{NINE_TO_NONE, pool};
use crate::support::manual::block_with;
use crate::support::{Dir, INVERTED, Run};

/// `app` is a repository with the hook installed. `cargo` only says that it ran.
fn with_hook() -> Dir {
    let mut dir = Dir::new().using("recipes");
    let release = Release::publish(&dir);
    dir.git("-C source init --quiet").git("-C source add --all").git("-C source commit --quiet --message release");
    dir.git(&format!("-C source tag {TAG}")).git("clone --quiet --bare source site/acme/poolguard.git");
    dir.git("-C site/acme/poolguard.git update-server-info");

    let repository = format!("{}/acme/poolguard.git", release.server);
    let config = block_with("docs/ci.md", "hooks:").replace("https://github.com/OWNER/poolguard", &repository);
    dir.write("app/.pre-commit-config.yaml", config).write("app/web.yaml", pool("web", 9));
    dir.git("-C app init --quiet").git("-C app add --all").git("-C app commit --quiet --message start");
    dir.write("bin/cargo", "#!/bin/sh\necho cargo ran \"$1\"; exit 1\n");
    dir.programs.insert(0, dir.path("bin"));
    dir.sh("chmod +x bin/cargo && cd app && PRE_COMMIT_HOME=../store pre-commit install").succeeds();
    dir
}

fn commit(dir: &Dir) -> Run {
    dir.sh("export PRE_COMMIT_HOME=$PWD/store; cd app && git add --all \
            && git -c user.name=a -c user.email=a@example.test commit --message change")
}

#[test]
fn the_hook_downloads_its_release_once_and_checks_what_is_committed() {
    let dir = with_hook();
    dir.write("app/poolguard.toml", "fail_on = 'warning'").write("app/web.yaml", pool("web", 0));
    commit(&dir).exits(1).says(NINE_TO_NONE).omits("cargo ran");
    dir.sh(&format!("rm -r {}", Release::files())).succeeds();
    dir.write("app/web.yaml", pool("web", 10)).write("app/package.json", "{}");
    commit(&dir).succeeds().says("Passed");
}

#[test]
fn with_no_release_the_hook_builds_and_the_system_hook_does_not() {
    let dir = with_hook();
    dir.write("app/web.yaml", INVERTED).sh(&format!("rm -r {}", Release::files())).succeeds();
    commit(&dir).exits(1).says("has no release").says("cargo ran install");
    dir.replace("app/.pre-commit-config.yaml", "id: poolguard", "id: poolguard-system");
    commit(&dir).exits(1).says("invalid-bounds").omits("cargo ran");
}
