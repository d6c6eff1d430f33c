//! What is shipped. These ask cargo about every dependency, which may download some.

use serde_json::{Value, json};

use crate::support::{BINARY, Dir};

/// maturin would have cargo build in the directory that the other tests run the binary from. So here `cargo rustc` only
/// names a copy of that binary, and all else is real.
fn build_wheel(dir: &Dir) {
    let metadata = dir.sh("cd $PROJECT && cargo metadata --no-deps --format-version 1").succeeds().json();
    let has_name = |item: &&Value| item["name"] == "poolguard";
    let package = metadata["packages"].as_array().unwrap().iter().find(has_name).unwrap();
    let target = package["targets"].as_array().unwrap().iter().find(|target| target["kind"][0] == "bin").unwrap();
    let built = dir.path("built/poolguard");
    let profile = json!({"opt_level": "3", "debug_assertions": false, "overflow_checks": false, "test": false});
    let artifact = json!({
        "reason": "compiler-artifact", "package_id": package["id"], "manifest_path": package["manifest_path"],
        "target": target, "profile": profile, "features": [], "filenames": [built], "executable": built, "fresh": true,
    });
    let cargo = format!("#!/bin/sh\n[ $1 = rustc ] || exec cargo \"$@\"\ncat '{}'\n", dir.path("artifact").display());
    dir.write("artifact", artifact.to_string()).write("built/cargo", cargo);
    dir.sh(&format!(
        "chmod +x built/cargo && cp '{BINARY}' built && CARGO=$PWD/built/cargo maturin build --release \
         --manifest-path $PROJECT/Cargo.toml --target-dir $PWD/target --compression-level 1 --out dist"
    ))
    .succeeds();
}

#[test]
fn the_wheel_installs_and_checks_a_plan_with_no_rust() {
    let dir = Dir::with_plan().using("recipes");
    build_wheel(&dir);
    dir.sh("python -m venv clean").succeeds();
    let in_clean = |command: &str| dir.sh(&format!("env -i PATH=$PWD/clean/bin {command}"));
    in_clean("pip install --no-index --no-cache-dir --find-links dist poolguard-cli").succeeds();
    in_clean("poolguard --version").succeeds().says(env!("CARGO_PKG_VERSION"));
    in_clean("poolguard check plan.json").exits(1).says("7 nodes → 2");
}

#[test]
fn the_committed_components_are_fresh() {
    Dir::new().sh("unset CARGO_TARGET_DIR; $PROJECT/policies/rebuild --check").succeeds();
}

#[test]
fn without_default_features_there_is_no_command_line_or_network_code() {
    let tree = Dir::new()
        .sh("cd $PROJECT && cargo tree --locked --no-default-features --edges normal --prefix none")
        .succeeds();
    tree.says("wasmtime v").omits("clap").omits("tokio").omits("hyper").omits("\nhttp ");
}
