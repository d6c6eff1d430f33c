//! The patches of `poolguard fix --diff`, applied by real git.

use crate::support::{Dir, PINNED};

#[test]
fn the_preview_changes_nothing_and_is_the_same_edit() {
    let dir = Dir::with_plan();
    let original = dir.read("main.tf");
    dir.run("fix --diff plan.json > edit.patch").succeeds();
    assert_eq!(dir.read("main.tf"), original);
    dir.sh("git apply --unidiff-zero edit.patch").succeeds();
    let patched = dir.read("main.tf");
    dir.write("main.tf", original).run("fix plan.json").succeeds();
    assert_eq!(dir.read("main.tf"), patched);
}

#[test]
fn a_long_patch_holds_only_the_edits() {
    let dir = Dir::new();
    let clean = PINNED.replace("  replicas: 3\n", "");
    let mut rng = fastrand::Rng::with_seed(5);
    let documents: Vec<_> = (0..1500).map(|at| if at % 500 < 300 && rng.bool() { PINNED } else { &clean }).collect();
    dir.write("a.yaml", documents.join("---\n"))
        .sh("poolguard fix --diff a.yaml > edit.patch && git apply --unidiff-zero edit.patch")
        .succeeds();
    assert_eq!(dir.read("a.yaml"), vec![clean.as_str(); 1500].join("---\n"));
    assert!(dir.read("edit.patch").lines().skip(2).all(|line| line.starts_with("@@") || line == "-  replicas: 3"));
}
