//! Large inputs are read by short cuts, and must mean what they would without those.

use serde_json::{Value, json};

use crate::support::{Dir, PINNED, placeless_findings, rules};

const SECRET: &str = "correct-horse-battery";

fn change(address: &str, values: &Value) -> Value {
    let (kind, name) = address.split_once('.').unwrap();
    let change = json!({"actions": ["no-op"], "before": values, "after": values});
    json!({"address": address, "mode": "managed", "type": kind, "name": name, "provider_name": "p", "change": change})
}

fn in_state(address: &str, values: &Value, marks: &Value) -> Value {
    json!({"address": address, "mode": "managed", "type": "vault_secret", "values": values, "sensitive_values": marks})
}

fn add(plan: &mut Value, list: &str, entry: Value) {
    plan.pointer_mut(list).unwrap().as_array_mut().unwrap().insert(0, entry);
}

/// The example's plan, with 5 MiB of resources that are no pools.
fn large_plan(dir: &Dir) -> Value {
    let (mut plan, values) = (dir.read_json("plan.json"), json!({"text": "é\"".repeat(600)}));
    plan["prior_state"] = json!({"values": {"root_module": {"resources": []}}});
    for n in 0..700 {
        let address = format!("vault_secret.s{n}");
        add(&mut plan, "/resource_changes", change(&address, &values));
        add(&mut plan, "/prior_state/values/root_module/resources", in_state(&address, &values, &json!({})));
    }
    plan
}

/// A pipe is always read whole.
fn assert_reads_as_if_whole(dir: &Dir, plan: &str) -> String {
    assert!(plan.len() > 4 << 20);
    dir.write("plan.json", plan);
    let from_file = dir.run("check plan.json --format json").printed();
    assert_eq!(from_file, dir.run("check - --stdin-name plan.json --format json < plan.json").printed());
    from_file
}

#[test]
fn a_plan_that_is_abridged_gives_the_same_report() {
    let dir = Dir::with_plan();
    let (expected, plan) = (dir.report("plan.json"), large_plan(&dir));
    for layout in [plan.to_string(), format!("{plan:#}")] {
        assert_reads_as_if_whole(&dir, &layout);
        assert_eq!(dir.report("plan.json")["findings"], expected["findings"]);
    }
}

#[test]
fn damage_in_what_is_left_out_is_still_an_error() {
    let dir = Dir::with_plan();
    let plan = large_plan(&dir).to_string();
    for broken in [
        plan[..plan.floor_char_boundary(plan.len() - 100)].into(),
        plan.replacen(r#""name":"s350""#, r#""name":s350"#, 1),
        plan.replacen(r#""name":"s350""#, r#""deposed":350"#, 1),
        plan.replacen(r#",{"address":"vault_secret.s350""#, r#"{"address":"vault_secret.s350""#, 1),
        plan.replacen(r#",{"address":"vault_secret.s350""#, r#",,{"address":"vault_secret.s350""#, 1),
    ] {
        assert!(assert_reads_as_if_whole(&dir, &broken).contains("incomplete"));
    }
}

#[test]
fn a_secret_that_only_another_section_marks_stays_hidden() {
    let dir = Dir::with_plan();
    let mut plan = large_plan(&dir);
    add(&mut plan, "/resource_changes", change("vault_secret.key", &json!({"key": SECRET})));
    let is_pool = |entry: &&mut Value| entry["type"] == "aws_eks_node_group";
    let pool = plan["resource_changes"].as_array_mut().unwrap().iter_mut().find(is_pool).unwrap();
    for side in ["before", "after"] {
        pool["change"][side]["node_group_name"] = SECRET.into();
    }
    assert!(assert_reads_as_if_whole(&dir, &plan.to_string()).contains(SECRET));
    let marked = in_state("vault_secret.key", &json!({"key": "an earlier one"}), &json!({"key": true}));
    add(&mut plan, "/prior_state/values/root_module/resources", marked);
    assert!(!assert_reads_as_if_whole(&dir, &plan.to_string()).contains(SECRET));
}

#[test]
fn a_name_that_equals_a_secret_is_shown_though_its_resource_is_no_pool() {
    let dir = Dir::with_plan();
    let mut plan = large_plan(&dir);
    for entry in plan["resource_changes"].as_array_mut().unwrap().iter_mut().skip(700) {
        entry["change"]["after"]["node_group_name"] = "production".into();
        entry["change"]["before"]["node_group_name"] = "production".into();
    }
    plan["output_changes"] = json!({"stage": {"actions": ["create"], "after": "production", "after_sensitive": true}});
    add(&mut plan, "/resource_changes", change("aws_vpc.production", &json!({})));
    assert!(assert_reads_as_if_whole(&dir, &plan.to_string()).contains("production"));
}

#[test]
fn a_deferred_change_keeps_its_address() {
    let dir = Dir::with_plan();
    let mut plan = large_plan(&dir);
    plan["deferred_changes"] = json!([{"resource_change": change("aws_s3_bucket.later", &json!({}))}]);
    assert!(assert_reads_as_if_whole(&dir, &plan.to_string()).contains("aws_s3_bucket.later"));
}

#[test]
fn a_value_that_looks_like_an_entry_is_not_left_out() {
    let dir = Dir::with_plan();
    let mut plan = large_plan(&dir);
    let value = in_state("vault_secret.copy", &json!({"key": SECRET}), &json!({}));
    plan["output_changes"] = json!({"state": {"actions": ["create"], "after": value, "after_sensitive": true}});
    for entry in plan["resource_changes"].as_array_mut().unwrap().iter_mut().skip(700) {
        entry["change"]["after"]["node_group_name"] = SECRET.into();
        entry["change"]["before"]["node_group_name"] = SECRET.into();
    }
    assert!(!assert_reads_as_if_whole(&dir, &plan.to_string()).contains(SECRET));
}

#[test]
fn a_yaml_list_that_is_read_in_parts_is_checked_waived_and_fixed() {
    let item = |n: usize| {
        let waiver = if n.is_multiple_of(2) { "# poolguard:ignore count-not-ignored known\n" } else { "" };
        let pool = format!("{}  note: {}", PINNED.replace("web", &format!("p{n}")), "x".repeat(100_000));
        format!("{waiver}- {}\n", pool.replace('\n', "\n  "))
    };
    let items: String = (1..13).map(item).collect();
    let dir = Dir::new();
    dir.write("list.yaml", format!("apiVersion: v1\nitems:\n{items}kind: List\n")).write("items.yaml", &items);
    let report = dir.report("list.yaml");
    assert_eq!(rules(&report), ["count-not-ignored"; 6]);
    assert_eq!(placeless_findings(&report), placeless_findings(&dir.report("items.yaml")));
    dir.run("fix list.yaml items.yaml").succeeds();
    assert_ne!(dir.read("items.yaml"), items);
    assert_eq!(dir.read("list.yaml"), format!("apiVersion: v1\nitems:\n{}kind: List\n", dir.read("items.yaml")));
}
