//! `patch` and `git apply` do with the output of `fix --diff` what `fix` does.

use crate::support::{Dir, PINNED};

#[test]
fn a_patch_applies_whatever_the_name_and_the_line_ends() {
    let names = ["a b.yaml", "it's \"x\".yaml", "größe/池.yaml", "back\\slash\t.yaml", " lead/-.yaml"];
    let count_first = format!("\u{feff}spec: {{replicas: 3}}\n{}", PINNED.split("spec:").next().unwrap());
    let texts =
        [PINNED.into(), PINNED.replace('\n', "\r\n"), count_first, PINNED.replace("\n  clusterName: east\n", "")];
    for tool in ["patch -p1 --batch", "git apply --unidiff-zero"] {
        let dir = Dir::new();
        for (number, text) in texts.iter().enumerate() {
            for name in names {
                dir.write(format!("patched/{number}/{name}"), text);
            }
        }
        dir.write("patched/real/pool.txt", PINNED).sh("ln -s real/pool.txt patched/link.yaml").succeeds();
        dir.sh("cp -a patched fixed && poolguard fix fixed").succeeds().says("changed: 21 file(s)");
        dir.sh(&format!("cd patched && poolguard fix --diff \"$PWD\" | {tool}")).succeeds();
        dir.sh("diff -r --no-dereference fixed patched").succeeds();
    }
}
