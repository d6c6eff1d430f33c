//! Nothing but a change of the pool itself silences a locked rule.

use fastrand::Rng;

use crate::support::{Dir, HARMLESS, INVERTED, PINNED, rules};

const HOST_NETWORK: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec: {hostNetwork: true}\n";
const DENY_HOST_NETWORK: &str =
    "package main\ndeny contains \"no\" if {\n input.kind == \"Deployment\"\n input.spec.hostNetwork\n}\n";
const SECRET: &str = "apiVersion: v1\nkind: Secret\nstringData: {a: Deployment, b: Nodegroup, c: MachineDeployment}\n";
const TEMPLATE: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ name }}\n";

#[test]
fn a_locked_rule_fires_unless_its_stand_in_fails_the_run() {
    let dir = Dir::with_plan();
    assert_eq!(rules(&dir.lock(&["count-not-ignored"]).report("plan.json -p org")), ["autoscaler-reverted"]);
    assert_eq!(rules(&dir.report("plan.json -p org --no-builtin")), ["count-not-ignored"]);
    for config in [
        "rules.autoscaler-reverted = 'off'",
        "rules.autoscaler-reverted = 'warning'",
        "fail_on = 'never'",
        "[[waivers]]\nrule = 'autoscaler-reverted'\naddress = '*'\nreason = 'x'\nexpires = 2999-01-01",
    ] {
        dir.write("poolguard.toml", config).run("check plan.json -p org").exits(1).says("error[count-not-ignored]");
    }
}

#[test]
fn a_status_alone_makes_no_live_object() {
    let dir = Dir::new();
    for status in ["{}", "null", "{replicas: 0, conditions: []}", "{replicas: 3}"] {
        dir.lock(&["count-not-ignored"]).write("pool.yaml", format!("{PINNED}status: {status}\n"));
        dir.run("check pool.yaml -p org").exits(1).says("error[count-not-ignored]");
    }
}

#[test]
fn no_folder_comment_or_other_document_hides_a_pool() {
    for (name, content) in [
        ("node_modules/pool.yaml", INVERTED.into()),
        ("cases/pool.yaml", INVERTED.into()),
        ("templates/pool.yaml", format!("{INVERTED}# {{{{\n")),
        ("report.yaml", format!("{{\"version\":1,\"status\":1}}\n---\n{INVERTED}")),
    ] {
        let dir = Dir::new();
        dir.lock(&["invalid-bounds"]).write("app/poolguard-bundle.toml", "").write("app/Chart.yaml", "name: app");
        dir.write(format!("app/{name}"), content).run("check app -p org").exits(1).says("error[invalid-bounds]");
    }
    let dir = Dir::new();
    dir.lock(&["invalid-bounds"]).write("ok.yaml", HARMLESS).write("pool.yaml", format!("{INVERTED}---\n{TEMPLATE}"));
    dir.run("check . -p org").refuses("pool.yaml");
}

#[test]
fn a_secret_that_equals_a_kind_hides_nothing() {
    let dir = Dir::new();
    dir.lock(&["main.deny"]).write("org/p.rego", DENY_HOST_NETWORK);
    dir.write("app.yaml", format!("{HOST_NETWORK}---\n{SECRET}")).run("check app.yaml -p org").exits(1).says("]: no");
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn random_configuration(rng: &mut Rng, rule: &str) -> String {
    let waiver = |rule| format!("{{rule = '{rule}', address = '*', reason = 'x', expires = 2999-01-01}}");
    let waivers = [rule, "not-checked", "autoscaler-reverted"].map(waiver).join(", ");
    let lines = [
        "fail_on = 'never'",
        "builtin = false",
        "exclude = ['repo/*/*']",
        "namespaces = ['main', 'other']",
        "settings.node-pools.not_autoscaled = ['*']",
        "rules.autoscaler-reverted = 'note'",
        &format!("rules.'{rule}' = 'off'"),
        &format!("waivers = [{waivers}]"),
    ];
    lines.into_iter().filter(|_| rng.bool()).collect::<Vec<_>>().join("\n")
}

/// The manifest, with comments and other documents around it.
fn random_surroundings(rng: &mut Rng, manifest: &str, rule: &str) -> String {
    let ignore = format!("# poolguard:ignore {rule},not-checked until=2999-01-01 agreed\n");
    let comments = ["", "", &ignore, "# {{ x }} ${y}\n", "# Terraform will perform\n", "# kind: Other\n"];
    let others = [HARMLESS, SECRET, TEMPLATE, "a: 1\n", "{\"version\":1,\"status\":1}\n", "serial: 1\nlineage: x\n"];
    let mut text = format!("{}{manifest}{}", pick(rng, &comments), pick(rng, &comments));
    for _ in 0..rng.usize(..3) {
        let other = pick(rng, &others);
        text = if rng.bool() { format!("{other}---\n{text}") } else { format!("{text}---\n{other}") };
    }
    text
}

#[test]
fn no_edit_around_a_locked_failure_turns_it_into_a_pass() {
    const FOLDERS: [&str; 7] = ["app", "templates", "node_modules", ".venv", ".poolguard", "cases", "plans/.hidden"];
    const NAMES: [&str; 10] =
        ["a.yaml", "a.YML", "a.json", "a.txt", "a", "._a.yaml", "a.yaml.j2", "tfplan", "plan.json", "values.yaml"];
    let mut findings = 0;
    for seed in 0..120 {
        let (rng, dir, example) = (&mut Rng::with_seed(seed), Dir::new(), Dir::with_plan());
        let subjects = [
            ("invalid-bounds", Some(INVERTED)),
            ("count-not-ignored", Some(PINNED)),
            ("main.deny", Some(HOST_NETWORK)),
            ("count-not-ignored", None),
        ];
        let (rule, manifest) = subjects[seed as usize % subjects.len()];
        let (folder, name) = (format!("repo/{}", pick(rng, &FOLDERS)), pick(rng, &NAMES));
        let content = manifest.map_or(example.read("plan.json"), |manifest| random_surroundings(rng, manifest, rule));
        let config = random_configuration(rng, rule);
        dir.lock(&[rule]).write("poolguard.toml", &config).write("repo/ok.yaml", HARMLESS);
        dir.write(format!("{folder}/{name}"), &content);
        if rule == "main.deny" {
            dir.write("org/p.rego", DENY_HOST_NETWORK);
        }
        if manifest.is_none() && rng.bool() {
            let comment = format!("# poolguard:ignore {rule},autoscaler-reverted until=2999-01-01 agreed\n");
            dir.write(format!("{folder}/main.tf"), comment + &example.read("main.tf"));
        }
        let patch = format!("patches: [{{path: '{}/{name}'}}]", &folder["repo/".len()..]);
        for (neighbour, text) in
            [("Chart.yaml", "name: x"), ("poolguard-bundle.toml", ""), ("kustomization.yaml", &patch)]
        {
            if rng.u8(..4) == 0 {
                dir.write(format!("repo/{neighbour}"), text);
            }
        }
        let run = dir.run("check repo --policy org");
        let is_found = run.code == Some(1) && run.stdout.contains("error[");
        let is_refused = run.code == Some(2) && run.stderr.contains(&format!("{folder}/{name}: "));
        assert!(is_found || is_refused, "seed {seed}: {folder}/{name}\n{content:.600}\n{config}\n{run:?}");
        findings += usize::from(is_found);
    }
    assert!(findings > 50, "too few of the edits left the file readable");
}
