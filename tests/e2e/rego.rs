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
    for body in ["walk(input, [_, \"found\"])", "json.marshal(input)", "json.remove(input, [\"b\"])"] {
        check(body).exits(1).says("error[main.deny]: fired");
    }
    check("count(numbers.range(1, 1000000000)) > 1").refuses("`numbers.range` the range is too large");
    check("object.union(input, input)").refuses("exceeds supported nesting limit 32");
}
