//! The configuration, waivers and baselines.

use crate::support::{Dir, INVERTED, PINNED, rules};

fn with_manifest() -> Dir {
    let dir = Dir::with_plan();
    dir.write("pool.yaml", PINNED);
    dir
}

fn waiver(rule: &str, address: &str, more: &str) -> String {
    format!("fail_on = 'warning'\n[[waivers]]\nrule = '{rule}'\naddress = '{address}'\nreason = 'agreed'\n{more}\n")
}

#[test]
fn the_configuration_is_found_upward_and_sets_severities() {
    let dir = with_manifest();
    dir.write("poolguard.toml", "[rules]\ncount-not-ignored = 'error'\nautoscaler-reverted = 'off'\n");
    let report = dir.sh("mkdir -p a/b && cd a/b && poolguard check ../.. --format json").exits(1).json();
    // With `autoscaler-reverted` off, nothing takes the place of `count-not-ignored` in the plan.
    assert_eq!((rules(&report), report["summary"]["errors"].as_u64()), (vec!["count-not-ignored"; 2], Some(2)));
}

#[test]
fn a_mistake_in_the_configuration_gets_a_suggestion() {
    let dir = with_manifest();
    for (config, message) in [
        ("\nfail_onn = 'error'".to_owned(), "poolguard.toml:2: unknown field `fail_onn`"),
        ("waivres = []".into(), "did you mean `waivers`?"),
        ("rules.pool-destory = 'off'".into(), "did you mean `pool-destroy`?"),
        ("settings.node-pool.autoscaled = []".into(), "did you mean `node-pools`?"),
        ("settings.node-pools.autoscale = []".into(), "did you mean `autoscaled`?"),
        (waiver("count-not-ignore", "*", ""), "did you mean `count-not-ignored`?"),
        (waiver("count-not-ignored", "*", "").replace("agreed", " "), "its `reason` is empty"),
        (waiver("autoscaler-reverted", "*", ""), "its waiver needs an expiry"),
    ] {
        dir.write("poolguard.toml", config).run("check .").refuses(message);
    }
}

#[test]
fn a_waiver_holds_until_it_expires() {
    let dir = with_manifest();
    let check = |config| dir.write("poolguard.toml", config).run("check plan.json");
    check(waiver("autoscaler-reverted", "aws_eks_*", "expires = 2999-01-01")).succeeds().says("1 waived");
    check(waiver("autoscaler-reverted", "aws_eks_*", "expires = 2020-01-01")).exits(1).says("expired on 2020-01-01");
    check(waiver("autoscaler-reverted", "other.*", "expires = 2999-01-01")).exits(1).says("is unused");
}

#[test]
fn inline_waivers_cover_only_their_own_resource() {
    let dir = with_manifest();
    let commented = PINNED.replace("replicas: 3", "replicas: 3 # poolguard:ignore count-not-ignored pinned for a test");
    let annotated =
        PINNED.replace("annotations:", "annotations:\n    poolguard/ignore: count-not-ignored pinned for a test");
    let report = dir.write("pool.yaml", [commented, PINNED.into(), annotated].join("---\n")).report("pool.yaml");
    assert_eq!((rules(&report).len(), &report["findings"][0]["location"]["line"]), (1, &20.into()));
    assert_eq!(report["waived"][1]["reason"], "pinned for a test");
    dir.write("pool.yaml", format!("# poolguard:ignore count-not-ignored\n{PINNED}"))
        .run("check pool.yaml")
        .refuses("needs a rule and a reason");
}

#[test]
fn an_inline_waiver_of_a_one_off_finding_needs_an_expiry() {
    let dir = Dir::with_plan();
    dir.replace("main.tf", "resource", "# poolguard:ignore autoscaler-reverted draining\nresource");
    dir.run("check plan.json").refuses("needs an expiry").says("error[autoscaler-reverted]");
    dir.replace("main.tf", "draining", "until=2999-01-01 draining").run("check plan.json").succeeds().says("1 waived");
}

#[test]
fn a_baseline_accepts_old_findings_only_and_never_one_off_ones() {
    let dir = with_manifest();
    dir.write("poolguard.toml", "fail_on = 'warning'\nbaseline = 'known.json'\n").run("check .").refuses("known.json");
    dir.run("baseline .").succeeds().says("recorded 1 finding").says("left out 1");
    dir.write("pool.yaml", format!("# moved\n\n{PINNED}")).run("check pool.yaml").succeeds().says("1 waived");
    dir.run("check plan.json").exits(1);
    dir.write("pool.yaml", PINNED.replace("web", "new")).run("check pool.yaml").exits(1).says("no longer occur");
    dir.write("pool.yaml", "").run("baseline pool.yaml").refuses("not written");
}

#[test]
fn a_comment_waives_only_what_it_clearly_means_to() {
    let dir = Dir::new();
    for (manifest, standing) in [
        (format!("# poolguard:ignore pool-destroy, count-not-ignored agreed until=2999-01-01\n{PINNED}"), 0),
        (format!("# poolguard:ignore count-not-ignored agreed until=2020-01-01\n{PINNED}"), 1),
        (format!("# poolguard:ignore count-not-ignored expires=2020-01-01 agreed\n{PINNED}"), 1),
        (format!("#   # poolguard:ignore count-not-ignored commented out\n{PINNED}"), 1),
        (format!("{PINNED}# poolguard:ignore count-not-ignored meant for the next\n---\n"), 1),
    ] {
        assert_eq!(
            rules(&dir.write("pool.yaml", &manifest).run("check pool.yaml --format json").succeeds().json()).len(),
            standing,
            "{manifest}"
        );
    }
}

#[test]
fn a_file_that_is_no_baseline_is_not_replaced_by_one() {
    with_manifest()
        .write("other.json", r#"{"version": 1}"#)
        .run("baseline pool.yaml -o other.json")
        .refuses("not a baseline");
}

#[test]
fn a_misspelt_expiry_is_an_error_and_waives_nothing() {
    let dir = Dir::new();
    dir.write("pool.yaml", format!("# poolguard:ignore invalid-bounds until: 2020-01-01 migration\n{INVERTED}"));
    dir.run("check pool.yaml").refuses("line 1: this looks like an expiry").says("error[invalid-bounds]");
}

#[test]
fn a_comment_stays_with_its_list_item() {
    let item = |name| format!("- {}\n", INVERTED.replace("web", name).trim_end().replace('\n', "\n  "));
    for (indent, standing) in [("      ", "Nodegroup/two"), ("  ", "Nodegroup/two"), ("", "Nodegroup/one")] {
        let (one, two) = (item("one"), item("two"));
        let list =
            format!("apiVersion: v1\nkind: List\nitems:\n{one}{indent}# poolguard:ignore invalid-bounds x\n{two}");
        let report = Dir::new().write("list.yaml", list).report("list.yaml");
        assert_eq!((rules(&report).len(), &report["findings"][0]["address"]), (1, &standing.into()));
    }
}

#[test]
fn a_baseline_knows_piped_input_only_by_a_name() {
    let dir = with_manifest();
    for pipe in ["-", "/dev/stdin", "/dev/fd/0"] {
        dir.run(&format!("baseline {pipe} -o known.json < pool.yaml")).refuses("--stdin-name");
    }
    assert!(!dir.path("known.json").exists());
    let check = |name| dir.run(&format!("check - {name} --baseline known.json --fail-on warning < pool.yaml"));
    dir.run("baseline - --stdin-name dev -o known.json < pool.yaml").succeeds();
    check("--stdin-name dev").succeeds().says("1 waived");
    check("--stdin-name prod").exits(1).says("prod");
    // As version 0.1.0 recorded it.
    dir.replace("known.json", "\"dev\"", "\"<stdin>\"");
    check("").exits(1);
    check("--stdin-name '<stdin>'").succeeds();
}

#[test]
fn the_name_of_standard_input_is_for_waivers_and_is_no_file() {
    let dir = with_manifest();
    dir.write("poolguard.toml", waiver("count-not-ignored", "*", "input = 'dev/*'"));
    dir.run("check - --stdin-name dev/pools < pool.yaml").succeeds();
    dir.run("check - --stdin-name prod/pools < pool.yaml").exits(1);
    dir.run("fix - --stdin-name pool.yaml < pool.yaml").succeeds().says("it was not read from a file");
    assert_eq!(dir.read("pool.yaml"), PINNED);
}

#[test]
fn a_baselined_note_hides_no_later_pool() {
    let dir = Dir::with_plan();
    dir.sh("rm main.tf providers.tf").succeeds();
    dir.edit_json("plan.json", |plan| {
        plan["resource_drift"] = serde_json::Value::Null;
        let change = &mut plan["resource_changes"][0]["change"];
        (change["actions"][0], change["before"]) = ("no-op".into(), change["after"].clone());
    });
    dir.run("baseline plan.json -o known.json").succeeds();
    let check = "check plan.json --baseline known.json --fail-on note";
    dir.run(check).succeeds();
    dir.edit_json("plan.json", |plan| {
        for list in ["/resource_changes", "/configuration/root_module/resources"] {
            let list = plan.pointer_mut(list).unwrap().as_array_mut().unwrap();
            list.push(serde_json::from_str(&list[0].to_string().replace("workers", "later")).unwrap());
        }
    });
    dir.run(check).exits(1).says("aws_eks_node_group.later");
}

#[test]
fn the_hint_for_a_baseline_can_be_pasted() {
    with_manifest().run("baseline pool.yaml -o 'my base;x.json'").succeeds().says("--baseline 'my base;x.json'");
}

#[test]
fn a_report_does_not_overwrite_the_baseline() {
    let dir = with_manifest();
    dir.write("poolguard.toml", "baseline = 'known.json'").run("baseline pool.yaml").succeeds();
    let baseline = dir.read("known.json");
    dir.run("check pool.yaml -f sarif=known.json").refuses("known.json: the report would overwrite");
    assert_eq!(dir.read("known.json"), baseline);
}
