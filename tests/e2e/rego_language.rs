//! What Rego refuses, and the sizes that it takes. `tests/tools/rego.rs` compares its answers with conftest's.

use crate::support::{Dir, refused_rego};

fn dir_with(rules: &str) -> Dir {
    let dir = Dir::new();
    dir.write("input.json", r#"{"list": [1, 2], "text": "b"}"#).write("p.rego", format!("package main\n{rules}\n"));
    dir
}

fn fires(rules: &str) {
    dir_with(rules).run("check input.json --no-builtin -p p.rego").exits(1).says("error[main.deny]: fired");
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}

#[test]
fn what_opa_refuses_is_refused_with_its_place() {
    for (cause, rules) in refused_rego() {
        dir_with(&rules).run("check input.json --no-builtin -p p.rego").refuses(&cause).refuses("p.rego:");
    }
}

#[test]
fn a_body_may_have_more_variables_than_the_machine_has_registers() {
    let body = lines(600, |at| format!("v{at} := [v{}[0] + 1]", at - 1));
    fires(&format!("deny contains \"fired\" if {{\nsome x in input.list\nv0 := [x]\n{body}v600 == [602]\n}}"));
}

#[test]
fn rules_may_be_chained_deeply() {
    let chain = lines(100, |at| format!("r{at} := [x | some x in r{}]", at - 1));
    fires(&format!("r0 := input.list\n{chain}deny contains \"fired\" if r100 == [1, 2]"));
}

#[test]
fn too_many_loops_in_one_body_are_refused() {
    let body = lines(100, |at| format!("some v{at} in [1]"));
    let dir = dir_with(&format!("deny contains \"fired\" if {{\n{body}}}"));
    dir.run("check input.json --no-builtin -p p.rego").refuses("too many loops");
}

/// Run anew each time, the last function would be called 2^60 times.
#[test]
fn a_call_is_remembered() {
    let functions = lines(60, |at| format!("f{at}(x) := max([f{0}(x), f{0}(x)])", at - 1));
    fires(&format!("f0(x) := count(x)\n{functions}deny contains \"fired\" if f60(input.list) == 2"));
}

#[test]
fn a_nested_comprehension_is_grouped_after_its_first_runs() {
    let rules = "deny contains size if {
        some size in numbers.range(1, 500)
        [] == [x | some x in input.list; print(\"turn\"); x == size]
        false
    }";
    let run = dir_with(rules).run("check input.json --no-builtin -p p.rego --debug");
    assert_eq!(run.stderr.matches("p.rego:4: turn").count(), (16 + 1) * 2, "{}", run.stderr);
}

#[test]
fn one_input_leaves_nothing_for_the_next() {
    let dir = dir_with("size(_) := count([x | some x in input.list])\nwarn contains sprintf(\"has %d\", [size(1)])");
    for length in 1..=20 {
        dir.write(format!("in/{length:02}.json"), format!("{{\"list\": {:?}}}", vec![0; length]));
    }
    let report = dir.report("in/*.json --no-builtin -p p.rego");
    for length in 1..=20 {
        assert_eq!(report["findings"][length - 1]["message"], format!("has {length}"));
    }
}

#[test]
fn rules_and_explain_show_the_metadata() {
    let dir =
        dir_with("# METADATA\n# title: Pools are small\n# description: Large ones cost too much.\ndeny contains \"a\"");
    dir.run("rules -p p.rego").exits(0).says("Pools are small");
    dir.run("explain main.deny -p p.rego").exits(0).says("Pools are small").says("Large ones cost too much.");
}

#[test]
fn tests_of_one_name_are_run_apart() {
    let dir = dir_with("deny contains \"a\" if false\ntest_it if true\ntest_it if false");
    dir.run("test .").exits(1).says("main.test_it#01");
}

#[test]
fn a_test_with_cases_names_those_that_fail() {
    let test = |limit: usize| {
        let cases = format!("test_small[name] if {{ some name, size in {{\"a\": 1, \"b\": 5}}; size < {limit} }}");
        dir_with(&format!("deny contains \"a\" if false\n{cases}")).run("test .")
    };
    test(9).exits(0).says("1 passed");
    test(3).exits(1).says("it is not true for \"b\"");
}

#[test]
fn a_pattern_may_have_more_variables_than_the_machine_has_registers() {
    let pattern = lines(300, |at| format!("v{at},"));
    fires(&format!("deny contains \"fired\" if {{\n[{pattern}] := numbers.range(1, 300)\nv300 == 300\n}}"));
}

#[test]
fn a_group_that_nobody_asks_for_is_no_error() {
    fires(
        "rows := [[group, 1] | some group in numbers.range(1, 50)]
        sizes(group) := {\"size\": row[1] | some row in array.concat(rows, [[50, 2]]); row[0] == group}
        deny contains \"fired\" if every group in numbers.range(1, 49) { sizes(group).size == 1 }",
    );
}

#[test]
fn paths_on_which_versions_of_opa_disagree_are_refused() {
    let graph = r#"{"a": ["b"], "b": ["c", "d"], "c": ["e"], "d": ["e"], "e": ["f"], "f": []}"#;
    let dir = dir_with(&format!("deny contains \"a\" if graph.reachable_paths({graph}, [\"a\"])"));
    dir.run("check input.json --no-builtin -p p.rego").refuses("paths that meet");
}
