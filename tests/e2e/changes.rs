//! Pairing with an earlier version that is a path, and with a dump. `tests/tools` has revisions and rendering.

use std::fs;

use fastrand::Rng;
use poolguard::{Config, Engine, Input, Report, Status};
use serde_json::{Value, json};

use crate::support::changes::{NINE_TO_NONE, dump, live_pool, node_group, pool};
use crate::support::{Dir, PINNED, case_inputs, rules};

fn engine() -> Engine {
    Engine::new(Config::default()).unwrap()
}

/// What is said about a change, wherever that is.
fn about_a_change(report: &Report) -> Vec<String> {
    let findings = report.findings.iter().filter(|finding| finding.one_off);
    let mut said: Vec<_> = findings.map(|finding| format!("{} {}", finding.rule, finding.address)).collect();
    let is_added_or_removed = |action| ["create", "delete", "forget"].contains(&action);
    let pools = report.pools.iter().filter(|pool| is_added_or_removed(pool.action));
    said.extend(pools.map(|pool| format!("{} {}", pool.action, pool.address)));
    said.sort();
    said
}

/// Whatever a rule about a change says of `after` alone, as of a dump among the files, is no fault of pairing.
fn assert_no_change(engine: &Engine, dir: &Dir, case: &dyn std::fmt::Debug) {
    let (old, new) = (dir.path("old"), dir.path("new"));
    let alone = engine.check(vec![Input::path(&new)]);
    let paired = engine.check(vec![Input::path(&new), Input::path(old).base_of(&new)]);
    let known = about_a_change(&alone);
    let added: Vec<_> = about_a_change(&paired).into_iter().filter(|said| !known.contains(said)).collect();
    assert!(added.is_empty(), "{case:?}: {added:?}");
    assert_eq!(paired.errors, alone.errors, "{case:?}");
}

/// The documents of a YAML file as JSON, through a policy, since the library has no other way to show them.
fn as_json(echo: &Engine, document: &str) -> Option<String> {
    let report = echo.check(vec![Input::bytes("one.yaml", document)]);
    let [finding] = &report.findings[..] else { return None };
    Some(finding.message.clone()).filter(|json| !json.contains("(sensitive") && json.contains("apiVersion"))
}

#[test]
fn moving_splitting_reordering_and_respelling_documents_is_no_change() {
    let policy = Dir::new();
    policy.write("echo.rego", "package main\ndeny contains json.marshal(input) if true");
    let mut config = Config::default();
    config.builtin = false;
    config.policies.push(policy.path("echo.rego").to_str().unwrap().into());
    let (engine, echo, mut rng) = (engine(), Engine::new(config).unwrap(), Rng::with_seed(14));
    let mut respelt = 0;
    for case in case_inputs().into_iter().filter(|input| input.ends_with("manifest.yaml")) {
        let text = fs::read_to_string(&case).unwrap();
        let dir = Dir::new();
        dir.write("old/all.yaml", &text).write("new/all.yaml", &text);
        assert_no_change(&engine, &dir, &case);
        for round in 0..4 {
            fs::remove_dir_all(dir.path("new")).unwrap();
            let mut documents: Vec<_> = text.split("\n---\n").collect();
            rng.shuffle(&mut documents);
            let mut files = std::collections::BTreeMap::<_, String>::new();
            for (at, document) in documents.into_iter().enumerate() {
                if let Some(json) = as_json(&echo, document).filter(|_| round == 3) {
                    dir.write(format!("new/{at}.json"), json);
                    respelt += 1;
                } else {
                    let file = ["all.yaml", "other.yaml", "moved/all.yaml"][rng.usize(..=round.min(2))];
                    *files.entry(file).or_default() += &format!("---\n{document}\n");
                }
            }
            for (file, text) in files {
                dir.write(format!("new/{file}"), text);
            }
            assert_no_change(&engine, &dir, &(&case, round));
        }
    }
    assert!(respelt > 40);
}

#[test]
fn terraform_source_compared_with_a_copy_is_no_change() {
    let (engine, mut compared) = (engine(), 0);
    for case in case_inputs().iter().map(|input| input.parent().unwrap()).filter(|it| it.join("main.tf").exists()) {
        let dir = Dir::new();
        dir.copy(case, "old")
            .copy(case, "new")
            .sh("rm -f old/*.json new/*.json && mv new/main.tf new/moved.tf")
            .succeeds();
        let new = dir.path("new");
        if engine.check(vec![Input::path(&new)]).errors.is_empty() {
            assert_no_change(&engine, &dir, &case);
            compared += 1;
        }
    }
    assert!(compared > 20);
}

#[test]
fn namesakes_in_two_clusters_are_each_paired_with_their_own() {
    let dir = Dir::new();
    dir.write("old/east/a.yaml", pool("web", 9)).write("old/west/a.yaml", pool("web", 2));
    dir.write("new/east/renamed.yaml", pool("web", 0)).write("new/west/a.yaml", pool("web", 2));
    assert_eq!(dir.pools("new --base old"), ["new/east/renamed.yaml web update", "new/west/a.yaml web no-op"]);
    dir.run("check new --base old").says("pool-shrinks").says(NINE_TO_NONE);
}

#[test]
fn a_choice_of_earlier_versions_gives_a_notice_and_no_guess() {
    let dir = Dir::new();
    dir.write("old/east/a.yaml", pool("web", 9)).write("old/west/a.yaml", pool("web", 2));
    dir.write("new/north/a.yaml", pool("web", 0));
    assert_eq!(dir.pools("new --base old"), ["new/north/a.yaml web apply"]);
    dir.run("check new --base old --fail-on note").succeeds().says("several earlier versions");
}

#[test]
fn a_deleted_file_deletes_its_pools() {
    let dir = Dir::new();
    dir.write("old/a.yaml", pool("web", 9)).write("old/b.yaml", pool("db", 3)).write("new/b.yaml", pool("db", 3));
    assert_eq!(dir.pools("new --base old"), ["new/a.yaml web delete", "new/b.yaml db no-op"]);
    assert_eq!(rules(&dir.report("new --base old")), ["pool-destroy"]);
    assert_eq!(dir.pools("new/a.yaml --base old"), ["new/a.yaml web delete"]);
    dir.sh("rm new/b.yaml").succeeds();
    assert_eq!(dir.pools("new --base old"), ["new/a.yaml web delete", "new/b.yaml db delete"]);
}

#[test]
fn files_directories_and_pipes_can_be_compared_with_each_other() {
    let dir = Dir::new();
    dir.write("old/a.yaml", pool("web", 9)).write("old/b.yaml", pool("db", 3));
    dir.write("new/a.yaml", pool("web", 1)).write("new/b.yaml", pool("db", 3)).write("all.yaml", pool("web", 1));
    assert_eq!(dir.pools("new/a.yaml --base old"), ["new/a.yaml web update"]);
    assert_eq!(dir.pools("new/a.yaml new/b.yaml --base old"), ["new/a.yaml web update", "new/b.yaml db no-op"]);
    assert_eq!(dir.pools("all.yaml --base old"), ["all.yaml db delete", "all.yaml web update"]);
    assert_eq!(dir.pools("new --base old/a.yaml"), ["new/a.yaml web update", "new/b.yaml db create"]);
    assert_eq!(dir.pools("- --base old < all.yaml"), ["<stdin> db delete", "<stdin> web update"]);
    assert_eq!(
        dir.pools_of("cat old/a.yaml | poolguard pools -f json all.yaml --base /dev/stdin"),
        ["all.yaml web update"]
    );
    dir.sh("mkdir checkout && cp -r old checkout/new").succeeds();
    assert_eq!(dir.pools("new --base checkout"), ["new/a.yaml web update", "new/b.yaml db no-op"]);
    dir.run("check all.yaml new/b.yaml --base old/a.yaml").refuses("must be a directory");
}

#[test]
fn a_file_of_terraform_source_stands_for_its_stack_in_both_versions() {
    let dir = Dir::new();
    dir.write("old/main.tf", node_group("web", "3") + &node_group("db", "3"))
        .write("new/main.tf", node_group("web", "2"));
    for arguments in ["new --base old", "new/main.tf --base old", "new/main.tf --base old/main.tf"] {
        assert_eq!(dir.pools(arguments), ["new db delete", "new web update"], "{arguments}");
    }
}

#[test]
fn a_base_or_dump_in_the_searched_directory_is_not_checked_itself() {
    let dir = Dir::new();
    dir.write("old/a.yaml", pool("web", 9)).write("a.yaml", pool("web", 0)).write("dump.json", dump(&[("web", 7)]));
    assert_eq!(dir.pools("--base old --live dump.json"), ["a.yaml web update"]);
    dir.run("check --base old --live dump.json").says("7 nodes → 0");
    assert_eq!(dir.pools("old --base old"), ["old/a.yaml web no-op"]);
}

#[test]
fn a_base_or_dump_that_cannot_be_read_fails_the_run() {
    let dir = Dir::with_plan();
    dir.write("a.yaml", pool("web", 0)).write("empty.yaml", "").write("broken.yaml", pool("web", 9) + "  x: [\n");
    dir.write("template.yaml", pool("web", 9) + "{{- if .Values.x }}\n").write("other.yaml", "a: 1");
    for file in ["empty.yaml", "broken.yaml", "template.yaml", "other.yaml", "plan.json", "missing.yaml"] {
        for flag in ["--base", "--live"] {
            dir.run(&format!("check a.yaml {flag} {file}")).refuses(file);
        }
    }
    dir.sh("mkdir old new && cp a.yaml new && cp broken.yaml old/b.yaml").succeeds();
    dir.run("check new --base old").refuses("its earlier version cannot be read: old/b.yaml");
    dir.sh("rm old/b.yaml").succeeds();
    dir.run("check new --base old").refuses("found no plan");
}

#[test]
fn what_a_broken_file_held_is_not_called_deleted() {
    let dir = Dir::new();
    dir.write("old/a.yaml", pool("web", 9)).write("new/a.yaml", pool("web", 9) + "  x: [\n");
    dir.run("check new --base old").exits(2).omits("pool-destroy");
}

#[test]
fn a_dump_is_matched_without_a_namespace_only_if_that_leaves_no_choice() {
    let dir = Dir::new();
    dir.write("a.yaml", pool("web", 0)).write("dump.json", dump(&[("web", 7)])).write("none.json", dump(&[]));
    assert_eq!(dir.pools("a.yaml --live dump.json"), ["a.yaml web update"]);
    assert_eq!(dir.pools("a.yaml --live none.json"), ["a.yaml web apply"]);
    dir.write("other.json", dump(&[("web", 2)]).replace("fleet", "other"));
    assert_eq!(dir.pools("a.yaml --live dump.json --live other.json"), ["a.yaml web apply"]);
    dir.run("check a.yaml --live dump.json --live other.json").says("several live objects");
    dir.write("b.yaml", pool("web", 0));
    dir.run("check a.yaml b.yaml --live dump.json").succeeds().says("several files describe it");
    dir.replace("a.yaml", "name: web", "name: web\n  namespace: other");
    dir.run("check a.yaml --live dump.json --live other.json").says("2 nodes → 0");
}

#[test]
fn dumps_that_overlap_are_read_as_one() {
    let dir = Dir::new();
    dir.write("a.yaml", pool("web", 0)).write("1.json", dump(&[("web", 7)])).write("2.json", dump(&[("web", 7)]));
    dir.run("check a.yaml --live 1.json --live 2.json").says("7 nodes → 0");
}

#[test]
fn writing_out_a_namespace_deletes_nothing() {
    let dir = Dir::new();
    let within = |namespace| pool("web", 9).replace("name: web", &format!("name: web\n  namespace: {namespace}"));
    dir.write("bare.yaml", pool("web", 9)).write("a.yaml", within("a")).write("b.yaml", within("b"));
    for arguments in ["a.yaml --base bare.yaml", "bare.yaml --base a.yaml"] {
        dir.run(&format!("check {arguments} --fail-on warning")).succeeds().omits("pool-destroy");
    }
    assert_eq!(dir.pools("b.yaml --base a.yaml"), ["b.yaml web create", "b.yaml web delete"]);
}

#[test]
fn nothing_overwrites_a_base_or_a_dump() {
    let dir = Dir::new();
    dir.write("old/a.yaml", PINNED).write("new/a.yaml", PINNED).write("dump.json", dump(&[]));
    for command in ["check --format json=", "baseline --output="] {
        dir.run(&format!("{command}old/a.yaml new --base old")).refuses("would overwrite");
        dir.run(&format!("{command}dump.json new --live dump.json")).refuses("would overwrite");
    }
    dir.run("fix new --base old").succeeds();
    assert_eq!((dir.read("old/a.yaml"), dir.read("dump.json")), (PINNED.into(), dump(&[])));
    assert_ne!(dir.read("new/a.yaml"), PINNED);
}

#[test]
fn the_library_compares_bytes() {
    let (new, old) = (Input::bytes("web", pool("web", 0)), Input::bytes("old", pool("web", 9)).base_of("web"));
    let report = engine().check(vec![new.clone(), old.clone()]);
    assert!(report.findings[0].message.contains(NINE_TO_NONE) && report.inputs == ["web"], "{report:?}");
    let report = engine().check(vec![new, old, Input::bytes("dump", dump(&[("web", 7)])).live()]);
    assert!(report.findings[0].message.contains("7 nodes → 0"), "{report:?}");
}

#[test]
fn the_webhook_compares_with_the_old_object_and_lets_controllers_write() {
    let engine = engine();
    let admit = |new: &Value, old: &Value| engine.admit(&new.to_string(), Some(&old.to_string()));
    let mut old = live_pool("web", 7);
    old["spec"]["template"] = json!({"spec": {"version": "v1.33.10"}});
    let mut downgraded = old.clone();
    downgraded["spec"]["template"]["spec"]["version"] = "v1.32.9".into();
    let report = admit(&downgraded, &old);
    assert_eq!((report.status, report.findings[0].rule.as_str()), (Status::Failed, "version-downgrade"));

    let key = |bound| format!("cluster.x-k8s.io/cluster-api-autoscaler-node-group-{bound}-size");
    old["metadata"]["annotations"] = json!({key("min"): "2", key("max"): "10"});
    let (mut finalized, mut scaled) = (old.clone(), old.clone());
    finalized["metadata"]["finalizers"] = json!(["cluster.x-k8s.io/machinedeployment"]);
    scaled["spec"]["replicas"] = 4.into();
    scaled["metadata"]["managedFields"] =
        json!([{"manager": "cluster-autoscaler", "operation": "Update", "fieldsV1": {"f:spec": {"f:replicas": {}}}}]);
    for written in [finalized, scaled] {
        let report = admit(&written, &old);
        assert_eq!(report.status, Status::Passed, "{:?}", report.findings);
    }
}

#[test]
fn removing_a_call_of_a_missing_module_with_pools_is_not_a_pass() {
    let call = "module \"eks\" {\n  source = \"example/eks/aws\"\n  node_groups = { web = { size = 3 } }\n}\n";
    let dir = Dir::new();
    dir.write("old/main.tf", call).write("new/main.tf", "locals {}\n");
    dir.run("check new --base old").refuses("module.eks").says("in the earlier version");
}
