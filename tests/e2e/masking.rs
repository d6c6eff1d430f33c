//! A planted secret reaches no output, even through policies that echo all they are given.

use serde_json::{Value, json};

use crate::support::{Dir, FORMATS, PINNED, exit_code_of_failure};

const ECHO: &str = "package main\ndeny contains json.marshal([input, data.poolguard]) if print(input)\n";

fn plant(plan: &mut Value) {
    let change = &mut plan["resource_changes"][0]["change"];
    change["before"]["labels"]["tier"] = "SECRET-before".into();
    change["after"]["labels"]["tier"] = "SECRET-after".into();
    change["after"]["tags"] =
        json!({"copy": "SECRET-variable", "url": "https://x:SECRET-within-a-longer-text@example.test"});
    change["after_sensitive"]["labels"] = json!({"tier": true});
    let drift = json!({"actions": ["update"], "before": {"token": "SECRET-drift"}, "after": {}, "before_sensitive": {"token": true}});
    plan["resource_drift"] = json!([{"address": "other.x", "mode": "managed", "type": "other", "change": drift}]);
    let state = |secret: &str| {
        let resource =
            json!({"address": "other.y", "values": {"token": [secret]}, "sensitive_values": {"token": true}});
        json!({"outputs": {"o": {"sensitive": true, "value": secret}}, "root_module": {"child_modules": [{"resources": [resource]}]}})
    };
    plan["planned_values"] = state("SECRET1");
    plan["prior_state"]["values"] = state("SECRET2");
    plan["output_changes"] =
        json!({"o": {"actions": ["update"], "before": "SECRET3", "after": "SECRET4", "after_sensitive": true}});
    plan["variables"] = json!({"a": {"value": "SECRET-variable"}, "b": {"value": "SECRET-within-a-longer-text"}});
    let configuration = &mut plan["configuration"];
    configuration["root_module"]["variables"] =
        json!({"a": {"sensitive": true, "default": "SECRET5"}, "b": {"sensitive": true}});
    configuration["root_module"]["resources"][0]["expressions"]["labels"] =
        json!({"constant_value": {"tier": "SECRET6"}});
    configuration["provider_config"]["aws"]["expressions"]["secret_key"] = json!({"constant_value": "SECRET7"});
}

#[test]
fn no_format_or_log_shows_a_planted_secret() {
    let dir = Dir::with_plan().with_guest("echo");
    dir.write("echo.rego", ECHO).edit_json("plan.json", plant).replace("main.tf", "frontend", "SECRET6");
    let secret = "apiVersion: v1\nkind: Secret\ndata: {a: SECRET8}\nstringData: {b: SECRET-manifest}\nmetadata:\n  name: s\n  \
                  annotations: {kubectl.kubernetes.io/last-applied-configuration: SECRET9}\n";
    dir.write("all.yaml", format!("{PINNED}copy: SECRET-manifest\n---\n{secret}"));
    for format in FORMATS {
        let run = dir.run(&format!("check plan.json all.yaml --policy echo.rego --debug --format {format}"));
        run.exits(exit_code_of_failure(format))
            .says("(sensitive, changed)")
            .says("provider_config")
            .says("stringData")
            .omits("SECRET")
            .omits("could not be checked");
    }
}

#[test]
fn errors_and_patches_quote_no_secret() {
    let dir = Dir::new();
    dir.write("a.yaml", "apiVersion: v1\nkind: Secret\ndata: {a: 'SECRET}\n")
        .run("check a.yaml")
        .refuses("a.yaml: not valid YAML")
        .omits("SECRET");
    dir.write("a.json", r#"{"format_version": "1.2", "resource_changes": "SECRET"}"#)
        .run("check a.json")
        .refuses("a.json: ")
        .omits("SECRET");
    let minified = r#"{"apiVersion":"v1","kind":"List","items":[{"apiVersion":"v1","kind":"Secret","data":{"a":"SECRET"}},
        {"apiVersion":"eks.services.k8s.aws/v1alpha1","kind":"Nodegroup","metadata":{"name":"n"},
        "spec":{"scalingConfig":{"minSize":1,"maxSize":9,"desiredSize":2}}}]}"#;
    dir.write("b.json", minified.replace('\n', ""));
    dir.run("check b.json").succeeds().says("\"desiredSize\":2").omits("SECRET");
    dir.run("fix --diff b.json").succeeds().says("would fix").omits("SECRET");
}

#[test]
fn a_real_plans_sensitive_values_are_not_printed() {
    let dir = Dir::with_case("plans/gke-sensitive-values");
    dir.write("echo.rego", ECHO)
        .run("check plan.json --policy echo.rego")
        .exits(1)
        .says("join-token")
        .omits("MADE-UP-SECRET")
        .omits("4177");
}

#[test]
fn what_only_wraps_a_plan_or_is_plain_text_never_reaches_a_policy() {
    let dir = Dir::with_plan();
    dir.write("echo.rego", ECHO)
        .edit_json("plan.json", plant)
        .edit_json("plan.json", |plan| *plan = json!({"input": plan}));
    dir.run("check plan.json --policy echo.rego").refuses("holds a plan").omits("SECRET");
    dir.write("a.toml", "a = 'SECRET'").run("check a.toml --policy echo.rego").refuses("neither").omits("SECRET");
}

#[test]
fn a_patch_shows_no_line_with_a_copy_of_a_secret() {
    let pool = PINNED.replace("spec:\n  replicas: 3\n  clusterName: east", "spec: {replicas: 3, token: SECRET-copy}");
    let dir = Dir::new();
    dir.write("a.yaml", pool + "---\napiVersion: v1\nkind: Secret\nstringData: {a: SECRET-copy}\n");
    dir.run("fix --diff a.yaml").succeeds().says("the edit is not shown").omits("SECRET");
}
