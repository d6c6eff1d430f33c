//! Policies in Rego.

use crate::support::{Dir, PINNED, rules};

#[test]
fn what_would_not_run_is_an_error() {
    let dir = Dir::with_plan();
    for (policy, cause) in [
        ("package main\n\ndeny contains x if { x := := 1 }", "p.rego:3"),
        ("package main\ndeny contains 1 if http.send({})", "`http.send` reaches outside"),
        ("package main\ndeny contains 1 if { false; no.such(1) }", "`no.such`"),
        ("package main\nallow := true", "no rule would run"),
        ("package other\ndeny contains \"x\"", "choose packages with `--namespace`"),
    ] {
        dir.write("policy/p.rego", policy).run("check plan.json --policy policy").refuses(cause);
    }
    dir.sh("mkdir empty && poolguard check plan.json --policy empty").refuses("no rule would run");
}

#[test]
fn a_result_with_an_address_has_a_line_and_can_be_waived() {
    let dir = Dir::with_plan();
    let policy = r#"package main
        deny contains {"msg": "no", "address": change.address, "path": "labels"} if some change in input.resource_changes"#;
    let arguments = "plan.json --no-builtin --policy p.rego";
    assert_eq!(dir.write("p.rego", policy).report(arguments)["findings"][0]["location"]["line"], 6);
    dir.replace("main.tf", "resource", "# poolguard:ignore main.deny agreed\nresource");
    assert_eq!(dir.report(arguments)["status"], "passed");
}

#[test]
fn each_document_sees_its_own_pools() {
    let dir = Dir::new();
    dir.write(
        "p.rego",
        "package main\nwarn contains sprintf(\"%s has %d\", [input.kind, count(data.poolguard.pools)])",
    );
    let report =
        dir.write("a.yaml", format!("{PINNED}---\nkind: Other\n")).report("a.yaml --no-builtin --policy p.rego");
    assert_eq!(rules(&report), ["main.warn"; 2]);
    assert_eq!([0, 1].map(|at| &report["findings"][at]["message"]), ["MachineDeployment has 1", "Other has 0"]);
}

#[test]
fn neither_depth_nor_size_makes_a_rule_pass() {
    let dir = Dir::new();
    dir.write("deep.json", format!("{}\"found\"{}", "{\"a\":".repeat(100), "}".repeat(100)));
    let check = |body: &str| {
        dir.write("p.rego", format!("package main\ndeny contains \"fired\" if {{ {body} }}"))
            .run("check deep.json -p p.rego")
    };
    for body in [
        "walk(input, [_, \"found\"])",
        "json.marshal(input)",
        "json.remove(input, [\"b\"])",
        "object.union(input, input)",
    ] {
        check(body).exits(1).says("error[main.deny]: fired");
    }
    check("count(numbers.range(1, 1000000000)) > 1").refuses("`numbers.range` gives at most");
}

#[test]
fn a_builtin_refuses_where_its_answer_might_not_be_that_of_opa() {
    let dir = Dir::new();
    dir.write("input.json", "{}");
    for (call, cause) in [
        (r#"glob.match("{a*,b}c", [], "aac")"#, "may not match `{a*,b}c` as OPA does"),
        (r#"glob.match("?*", [":", "/"], "a/b")"#, "may not match `?*` as OPA does"),
        (r#"glob.match("[a-zA-Z]", [], "a")"#, "not a valid glob"),
        (r#"regex.match("(?x)a", "a")"#, "Go has no `(?x)`"),
        (r#"hex.decode("ff")"#, "not UTF-8"),
        (r#"sprintf("%*d", [2, 1])"#, "`*` for a width"),
        (r#"time.clock([0, "Local"])"#, "the zone `Local`"),
        (r#"yaml.marshal("a\tb")"#, "use `json.marshal`"),
        ("9007199254740993 / 2", "cannot hold the number"),
    ] {
        dir.write("p.rego", format!("package main\ndeny contains \"x\" if _ = {call}"));
        dir.run("check input.json -p p.rego").refuses(cause);
    }
}

#[test]
fn a_library_with_only_tests_can_be_tested() {
    let dir = Dir::new();
    dir.write("library/lib_test.rego", "package lib\ntest_sum if 1 + 1 == 2");
    dir.run("test library").succeeds().says("1 passed");
    dir.write("library/cases/a/input.json", "{}").run("test library").refuses("no rule would run");
}

#[test]
fn webassembly_beside_rego_is_never_left_out() {
    let dir = Dir::with_plan();
    let check = || dir.sh("tar -czf rules.tar.gz -C rules . && poolguard check plan.json -p rules.tar.gz");
    dir.write("rules/p.rego", "package main\nwarn contains \"x\" if false");
    dir.write("rules/policy.wasm", "\0asm\u{1}\0\0\0");
    check().refuses("build it as Rego");
    // This is a component, which exports nothing.
    dir.write("rules/policy.wasm", "\0asm\r\0\u{1}\0");
    check().refuses("rules.tar.gz/policy.wasm").omits("build it as Rego");
}
