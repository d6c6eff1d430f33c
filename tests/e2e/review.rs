//! The reports that people read: the terminal's and the Markdown.

use serde_json::json;

use crate::support::changes::pool;
use crate::support::{Dir, HARMLESS, INVERTED, PINNED, rules};

const COMMENT_SIZE: usize = 65_536;

/// Holds `old` and `new`, with these pools and their sizes in each.
fn with_sizes(pools: &[(String, u32, u32)]) -> Dir {
    let dir = Dir::new();
    dir.write("old/a.yaml", pools.iter().map(|(name, old, _)| pool(name, *old)).collect::<String>());
    dir.write("new/a.yaml", pools.iter().map(|(name, _, new)| pool(name, *new)).collect::<String>());
    dir
}

/// The example's pool nine times, with 12 nodes each and a new version.
fn with_upgrade() -> Dir {
    let dir = Dir::with_plan();
    dir.sh("rm *.tf").succeeds();
    dir.edit_json("plan.json", |plan| {
        let mut change = plan["resource_changes"][0].take();
        for (side, version) in [("before", "1.32"), ("after", "1.33")] {
            change["change"][side]["version"] = version.into();
            change["change"][side]["scaling_config"] = json!([{"desired_size": 12, "min_size": 2, "max_size": 20}]);
        }
        let copy = |at| {
            let mut copy = change.clone();
            (copy["address"], copy["index"]) = (format!("aws_eks_node_group.workers[{at}]").into(), json!(at));
            for side in ["before", "after"] {
                copy["change"][side]["node_group_name"] = format!("group{at}").into();
            }
            copy
        };
        plan["resource_changes"] = (0..9).map(copy).collect();
    });
    dir
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("`{part}` is missing or too early in:\n{text}")).1;
    }
}

#[test]
fn the_verdict_comes_first_and_then_the_worst_pool() {
    let dir = with_sizes(&[("grows".into(), 2, 4), ("same".into(), 3, 3), ("empties".into(), 8, 0)]);
    let text = dir.run("check new --base old --fail-on warning").exits(1).omits("same").stdout;
    assert!(text.starts_with("Failed: "), "{text}");
    let totals = "2 pools change: 8 nodes removed.";
    assert_in_order(&text, &[totals, "empties", "██____  8† → 0 → 0", "grows", "▄▄▄▄██  2† → 2 → 4", "[pool-shrinks]"]);
    let markdown = dir.run("check new --base old --fail-on never -f markdown").succeeds().stdout;
    assert_in_order(&markdown, &["poolguard passed", totals, "`empties` |", "`grows` |", "#### `empties`"]);
}

#[test]
fn with_no_change_the_text_has_only_findings() {
    let dir = Dir::new();
    let text = dir.write("a.yaml", PINNED).run("check a.yaml").succeeds().stdout;
    assert!(text.starts_with("warning[count-not-ignored]: "), "{text}");
    let text = dir.write("a.yaml", pool("web", 3)).run("check a.yaml").succeeds().stdout;
    assert_eq!(text, "checked 1 input with 1 pool: no findings\n");
}

#[test]
fn pools_of_one_name_are_told_apart() {
    let dir = Dir::with_plan();
    dir.write("other.json", dir.read("plan.json"));
    dir.run("check plan.json other.json").says("── workers (plan.json) ──").says("── workers (other.json) ──");
}

#[test]
fn equal_notes_fold_into_one() {
    let dir = with_upgrade();
    assert_eq!(rules(&dir.report("plan.json")).iter().filter(|rule| **rule == "update-rolls-nodes").count(), 9);
    for format in ["text", "markdown"] {
        let run = dir.run(&format!("check plan.json -f {format}")).succeeds().says("108 nodes recycled");
        assert_eq!(run.stdout.matches("so the update recycles").count(), 1, "{}", run.stdout);
        assert_in_order(&run.stdout, &["9 equal notes", "group0", "group8"]);
    }
}

#[test]
fn a_folded_note_keeps_each_place() {
    let dir = with_sizes(&[("a".into(), 9, 8), ("b".into(), 9, 8)]);
    dir.run("check new --base old").says("→ 8\n --> new/a.yaml:7:3\n --> new/a.yaml:15:3\n  = at: a, b\n");
}

#[test]
fn one_cause_gets_one_remedy() {
    let dir = Dir::with_plan();
    dir.edit_json("plan.json", |plan| {
        let change = &mut plan["resource_changes"][0]["change"];
        (change["actions"], change["replace_paths"]) = (json!(["delete", "create"]), json!([["instance_types"]]));
        change["after"]["instance_types"] = json!(["m7i.large"]);
    });
    let report = dir.report("plan.json");
    let findings = report["findings"].as_array().unwrap();
    let consequence = findings.iter().find(|finding| !finding["caused_by"].is_null()).unwrap();
    let cause = &findings[consequence["caused_by"].as_u64().unwrap() as usize];
    let first_words = |finding: &serde_json::Value| finding["help"].as_str().unwrap()[..24].to_owned();
    for format in ["text", "markdown"] {
        let run = dir.run(&format!("check plan.json -f {format}")).exits(1);
        let run = run.says(&first_words(cause)).omits(&first_words(consequence));
        assert_in_order(&run.stdout, &[cause, consequence].map(|finding| finding["rule"].as_str().unwrap()));
    }
}

#[test]
fn undecided_checks_have_their_own_id_and_are_accepted_by_their_rules() {
    let dir = with_upgrade();
    dir.run("check plan.json").says("note[undecided]: ").says("ignore-too-broad on");
    let report = dir.report("plan.json");
    let marked = report["findings"].as_array().unwrap().iter().filter(|finding| finding["undecided"] == true);
    assert_eq!(marked.map(|finding| &finding["rule"]).collect::<Vec<_>>(), ["ignore-too-broad"]);
    dir.run("explain undecided").succeeds().says("--source DIR");
    dir.run("baseline plan.json --output known.json").succeeds();
    assert!(dir.read("known.json").contains("ignore-too-broad") && !dir.read("known.json").contains("undecided"));
    dir.run("check plan.json --baseline known.json").omits("undecided");
    dir.write("poolguard.toml", "waivers = [{rule = 'ignore-too-broad', address = '*', reason = 'fixed pools'}]");
    dir.run("check plan.json").says("9 waived").omits("ignore-too-broad on");
}

#[test]
fn commands_and_settings_can_be_copied_from_markdown() {
    let block =
        "leave it alone:\n\n```text\nlifecycle {\n  ignore_changes = [scaling_config[0].desired_size]\n}\n```\n";
    Dir::with_plan().run("check plan.json -f markdown").says("**error:** this apply undoes").says(block);
}

#[test]
fn a_comment_counts_what_it_has_no_room_for() {
    let pools: Vec<_> = (0..600).map(|at| (format!("pool{at}"), 9, 0)).collect();
    let dir = with_sizes(&pools);
    dir.write("old/z.yaml", INVERTED).write("new/z.yaml", INVERTED);
    let markdown = dir.run("check new --base old -f markdown").exits(1).says("`invalid-bounds`").stdout;
    assert!(markdown.len() < COMMENT_SIZE - 500);
    let (rows, warnings) = (markdown.matches("† → ").count(), markdown.matches("**warning:**").count());
    let left_out =
        format!("**Left out, to fit a comment:** {} changing pools, {} warnings", 600 - rows, 600 - warnings);
    assert!(markdown.contains(&left_out), "{left_out}\n{markdown}");
    assert_eq!(markdown.matches("<details>").count(), markdown.matches("</details>").count());
}

#[test]
fn no_text_is_too_long_for_a_comment() {
    let dir = Dir::new();
    for at in 0..200 {
        dir.write(format!("{at}/plan.json"), "{");
    }
    let long = |start: u32, filler: &str| format!("{start} {}", filler.repeat(30_000));
    let said: Vec<_> = (0..12).map(|at| json!({"msg": long(at, "é@ "), "help": long(at, "`")})).collect();
    dir.write("a.yaml", HARMLESS)
        .write("p.rego", format!("package main\ndeny contains x if some x in {}", json!(said)));
    let run = dir.run("check . -p p.rego -f markdown").exits(2).says("(cut short)").says("help is too long");
    assert!(run.stdout.len() < COMMENT_SIZE - 500);
}
