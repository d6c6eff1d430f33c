//! What is shipped. These ask cargo about every dependency, which may download some.

use crate::support::Dir;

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
