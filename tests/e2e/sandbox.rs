//! Each limit of the sandbox, shown by a guest that exceeds it.

use crate::support::Dir;

#[test]
fn a_misbehaving_policy_is_an_error_and_the_others_still_report() {
    let dir = Dir::with_plan().with_guest("spin");
    for (act, cause) in [
        ("spin", "it passed its time limit"),
        ("hog-memory", "it passed its memory limit"),
        ("hog-stack", "it passed its stack limit"),
        ("flood-findings", "it passed the limit of 100000 findings on one input"),
        ("flood-text", "its result passed the size limit"),
        ("panic", "the policy gave up"),
        ("trap", "it trapped"),
        ("invent-resource", "a resource that is not in the input"),
    ] {
        let run = dir.set_act(act).run("check plan.json").refuses(cause);
        run.says("plan.json: policy `misbehaving` failed").says("error[autoscaler-reverted]");
    }
}

#[test]
fn debug_lines_are_bounded_and_shown_on_request() {
    let dir = Dir::with_plan().with_guest("flood-debug");
    dir.run("check plan.json").exits(1).omits("debug");
    let run =
        dir.run("check plan.json --debug").exits(1).says("misbehaving: line 0").says("further debug lines are dropped");
    assert!(run.stderr.len() < 200_000);
}

#[test]
fn settings_are_checked_before_any_input() {
    let dir = Dir::new().with_guest("spinn");
    dir.run("check missing.json").refuses("did you mean `spin`?").omits("missing.json");
}

#[test]
fn what_is_no_policy_is_refused_by_name() {
    let dir = Dir::with_plan();
    let exporting = |name: &str| format!(r#"(component (instance $i) (export "{name}" (instance $i)))"#);
    for (source, cause) in [
        (
            r#"(component (import "wasi:clocks/wall-clock@0.2.0" (instance)))"#.to_owned(),
            "it imports `wasi:clocks/wall-clock@0.2.0`",
        ),
        ("(module)".into(), "a core WebAssembly module, not a component"),
        ("(component)".into(), "not a poolguard policy"),
        (exporting("poolguard:policy/setup@2.0.0"), "upgrade poolguard"),
        (exporting("poolguard:policy/setup@0.9.0"), "rebuild the policy"),
    ] {
        dir.write("p.wasm", wat::parse_str(source).unwrap()).run("check plan.json --policy p.wasm").refuses(cause);
    }
    dir.write("p.wasm", "text").run("check plan.json --policy p.wasm").refuses("p.wasm: not a WebAssembly component");
}

#[test]
fn a_damaged_or_unusable_cache_only_costs_time() {
    let dir = Dir::with_plan().with_guest("echo");
    let expected = dir.report("plan.json");
    dir.sh("printf damage | dd of=$(echo .cache/compiled/*) bs=1 seek=9000 conv=notrunc && test -s .cache/compiled/*")
        .succeeds();
    assert_eq!(dir.report("plan.json"), expected);
    assert_eq!(dir.sh("POOLGUARD_CACHE=$PWD/main.tf poolguard check --format json plan.json").json(), expected);
}

/// An entry that is used stays as it is. One that is distrusted is written anew, or the cache is left alone.
#[test]
fn compiled_code_is_kept_only_where_others_cannot_write() {
    let dir = Dir::with_plan().with_guest("echo");
    let check = |before: &str| {
        dir.sh(&format!("{before} && poolguard check plan.json")).exits(1).says("misbehave");
        dir.sh("stat --format '%i %a' .cache/compiled/*").stdout
    };
    let entry = check("true");
    assert!(entry.ends_with(" 600\n"), "{entry}");
    assert_eq!(check("true"), entry);
    // The second link keeps the old inode from being used again.
    let replaced = check("ln .cache/compiled/* old && chmod g+w old");
    assert!(replaced != entry && replaced.ends_with(" 600\n"), "{replaced}");
    for directory in [".cache/compiled", ".cache"] {
        assert_eq!(
            check(&format!("rm -f .cache/compiled/* && chmod 700 .cache/compiled && chmod o+w {directory}")),
            ""
        );
    }
}
