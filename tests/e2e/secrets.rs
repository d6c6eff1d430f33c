//! Rules see secrets, so masking changes no verdict. Nothing that they make of one is shown.

use serde_json::{Value, json};

use crate::support::daemon::Server;
use crate::support::{Dir, FORMATS, rules};

const WITHHELD: &str = "the rule fires on a sensitive value, so its message is withheld";

/// Holds `plan.json` and `secret.json`, each with `value` as a secret, and `p.rego`, in which that is `secret`.
fn with_secret(value: &str, rules: &str) -> Dir {
    let dir = Dir::with_plan();
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}, "stringData": {"a": value}});
    let reading = "secret := input.stringData.a\nsecret := input.resource_changes[0].change.after.tags.a";
    dir.write("secret.json", secret.to_string()).write("p.rego", format!("package main\n{reading}\n{rules}\n"));
    dir.edit_json("plan.json", |plan| {
        let change = &mut plan["resource_changes"][0]["change"];
        (change["after"]["tags"], change["after_sensitive"]["tags"]) = (json!({"a": value}), json!({"a": true}));
    });
    dir
}

#[test]
fn a_rule_on_a_secret_fires_as_its_value_says() {
    let rule = r#"deny contains "admin" if json.unmarshal(secret).Action == "*""#;
    for input in ["plan.json", "secret.json"] {
        let check = format!("check {input} -p p.rego --no-builtin");
        with_secret(r#"{"Sid": "SECRET", "Action": "*"}"#, rule).run(&check).exits(1).says(WITHHELD).omits("SECRET");
        with_secret(r#"{"Action": "s3:Get"}"#, rule).run(&check).succeeds();
        with_secret("right", r#"deny contains "wrong" if secret != "right""#).run(&check).succeeds();
    }
}

#[test]
fn a_secret_that_equals_another_value_switches_off_no_rule() {
    let dir = with_secret("production", r#"deny contains "no" if input.metadata.namespace == "production""#);
    let app =
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "a", "namespace": "production"}});
    dir.write("app.yaml", format!("{app}\n---\n{}", dir.read("secret.json")));
    let finding = &dir.report("app.yaml -p p.rego")["findings"][0];
    assert_eq!((&finding["message"], &finding["address"]), (&json!("no"), &json!("Deployment/production/a")));
}

#[test]
fn a_rule_on_a_providers_settings_fires() {
    let dir = Dir::with_plan();
    let settings = json!({"region": {"constant_value": "us-east-1"}, "profile": {"constant_value": "SECRET"}});
    dir.edit_json("plan.json", |plan| plan["configuration"]["provider_config"]["aws"]["expressions"] = settings);
    let policy = r#"package main
        settings := input.configuration.provider_config.aws.expressions
        deny_profile contains "profile" if settings.profile.constant_value == "SECRET"
        deny_region contains settings.region.constant_value"#;
    let report = dir.write("p.rego", policy).report("plan.json -p p.rego --no-builtin");
    assert_eq!(rules(&report), ["main.deny_profile", "main.deny_region"]);
    assert_eq!([0, 1].map(|at| &report["findings"][at]["message"]), [WITHHELD, "us-east-1"]);
}

/// Each puts the secret, plain or encoded, somewhere that a user would see.
const TELLERS: [&str; 6] = [
    "deny contains base64.encode(json.marshal(input))",
    r#"deny contains {"msg": secret, "address": secret, "path": hex.encode(secret), "help": upper(secret)}"#,
    r#"deny contains sprintf("%d is %s", [at, letter]) if some at, letter in split(secret, "")"#,
    r#"deny contains letter if { some letter in ["a", "b", "x", "y"]; contains(secret, letter); secret != "(sensitive)" }"#,
    r#"deny contains "logged" if print(base64.encode(secret))"#,
    r#"deny contains "fails" if { secret != "(sensitive)"; regex.match(concat("", ["(?!", secret]), "") }"#,
];

/// Two secrets, which no output may tell apart. That covers every encoding.
const TWINS: [&str; 2] = ["abababababababab-1", "xyxyxyxyxyxyxyxy-2"];

#[test]
fn no_report_depends_on_a_secret_whatever_a_policy_makes_of_it() {
    let formats: String = FORMATS.iter().map(|format| format!(" -f {format}=out/{format}")).collect();
    for teller in TELLERS {
        let printed = TWINS.map(|secret| {
            let check = format!("poolguard check plan.json secret.json -p p.rego --debug {formats}");
            with_secret(secret, teller).sh(&format!("{check}; cat out/*")).says("secret.json").printed()
        });
        assert_eq!(printed[0], printed[1], "{teller}");
    }
}

#[test]
fn no_report_depends_on_a_secret_that_a_component_echoes_or_panics_on() {
    for (act, sign) in [("echo", "(sensitive"), ("panic", "the policy gave up")] {
        let printed = TWINS.map(|secret| {
            with_secret(secret, "").with_guest(act).run("check plan.json secret.json --debug").says(sign).printed()
        });
        assert_eq!(printed[0], printed[1], "{act}");
    }
}

#[test]
fn no_answer_of_the_server_depends_on_a_secret() {
    let more = "plain := secret\nkeyed[secret] := 1\nnested := {\"all\": [input]}\nallow if secret == \"(sensitive)\"";
    let answers = TWINS.map(|secret| {
        let dir = with_secret(secret, &format!("{}\n{more}", TELLERS[..3].join("\n")));
        let (server, mut answers) = (Server::start(&dir, "-p p.rego"), Vec::new());
        for input in ["plan.json", "secret.json"] {
            let body = json!({"input": dir.read_json(input)}).to_string();
            assert_eq!(server.ask("main/allow", &body), (200, json!({})));
            for path in ["main", "main/deny", "main/plain", "main/keyed", "main/nested", "poolguard/report"] {
                let (status, answer) = server.ask(path, &body);
                assert!(status == 200 && answer["result"] != Value::Null, "{path}: {answer}");
                answers.push(answer);
            }
        }
        answers
    });
    assert_eq!(answers[0], answers[1]);
}

#[test]
fn the_keys_of_a_sensitive_map_are_secret_too() {
    let dir = with_secret("", "deny contains json.marshal(input)").with_guest("echo");
    dir.edit_json("plan.json", |plan| {
        let change = &mut plan["resource_changes"][0]["change"];
        (change["after"]["tags"], change["after_sensitive"]["tags"]) = (json!({"SECRET1": "a"}), true.into());
        change["before_sensitive"]["tags"] = json!({"SECRET2": {}});
        change["after_unknown"]["tags"] = json!({"SECRET3": true});
        change["replace_paths"] = json!([["tags", "SECRET4"]]);
        plan["planned_values"]["root_module"]["resources"][0]["sensitive_values"]["tags"] = json!({"SECRET5": true});
    });
    dir.run("check plan.json -p p.rego --debug").exits(1).says(r#""replace_paths":[["tags"]]"#).omits("SECRET");
}
