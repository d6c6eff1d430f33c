//! The whole pool, as `pools`, Rego and the server give it.

use expect_test::expect_file;
use serde_json::{Value, json};

use crate::support::daemon::Server;
use crate::support::{Dir, HARMLESS, case_inputs, project, rules};

const PROFILE: [&str; 9] =
    ["zone_names", "max_zones", "machine_types", "spot", "taints", "disk", "tags", "roll", "drain"];

fn pools(dir: &Dir, arguments: &str) -> Vec<Value> {
    dir.run(&format!("pools --format json {arguments}")).succeeds().json()["pools"].as_array().unwrap().clone()
}

/// Rego that warns with the JSON of each item of `data.poolguard.LIST`.
fn echo(list: &str) -> String {
    format!(
        "package main\nwarn contains {{\"msg\": json.marshal(item), \"address\": item.address}} if \
         some item in data.poolguard.{list}"
    )
}

fn echoed(report: &Value) -> Vec<Value> {
    let findings = report["findings"].as_array().unwrap().iter().filter(|finding| finding["rule"] == "main.warn");
    findings.map(|finding| serde_json::from_str(finding["message"].as_str().unwrap()).unwrap()).collect()
}

fn group(name: &str, cluster: &str, machine: &str) -> String {
    format!(
        "apiVersion: eks.services.k8s.aws/v1alpha1\nkind: Nodegroup\nmetadata: {{name: {name}}}\n\
         spec: {{clusterName: {cluster}, instanceTypes: [{machine}], scalingConfig: {{minSize: 1, maxSize: 9}}}}\n"
    )
}

#[test]
fn every_provider_describes_its_machines() {
    let dir = Dir::new();
    let mut table = String::new();
    for pool in pools(dir.copy(&project("tests/pools"), "."), "") {
        table += &format!("{} {}\n", pool["address"].as_str().unwrap(), pool["paths"]["pool"].as_str().unwrap());
        table = table.trim_end().to_owned();
        for line in PROFILE.chunks(5) {
            let fields: Vec<_> = line.iter().map(|field| format!("{field}={}", pool[field])).collect();
            table += &format!("\n  {}", fields.join(" ").replace('"', "").replace("unknown", "?"));
        }
        table += "\n";
    }
    expect_file![project("tests/pools/expected.txt")].assert_eq(&table);
}

#[test]
fn an_unchanged_pool_was_as_it_is_and_a_removed_one_is_as_it_was() {
    let dir = Dir::new();
    dir.copy(&project("tests/pools"), "old").copy(&project("tests/pools"), "new");
    dir.write("empty/template.tf", dir.read("old/template.tf")).write("empty/manifests.yaml", HARMLESS);
    let profile = |state: &Value| json!(PROFILE.map(|field| &state[field]));
    let written = pools(&dir, "old");
    for input in ["new", "empty"] {
        let compared = pools(&dir, &format!("{input} --base old"));
        assert_eq!(compared.len(), written.len());
        for pool in compared.iter().filter(|pool| !pool["before"].is_null()) {
            let is_same = |other: &&Value| other["address"] == pool["address"] && other["name"] == pool["name"];
            let expected = profile(written.iter().find(is_same).unwrap());
            assert_eq!([profile(&pool["before"]), profile(pool)], [expected.clone(), expected], "{}", pool["address"]);
        }
    }
}

#[test]
fn the_earlier_state_is_the_live_object_or_else_the_base() {
    let dir = Dir::new();
    for (file, machine) in [("new.yaml", "new"), ("old.yaml", "old"), ("live.yaml", "live")] {
        dir.write(file, group("web", "east", machine));
    }
    for (arguments, before) in
        [("", json!(null)), ("--base old.yaml", json!(["old"])), ("--base old.yaml --live live.yaml", json!(["live"]))]
    {
        let pool = &pools(&dir, &format!("new.yaml {arguments}"))[0];
        assert_eq!((&pool["before"]["machine_types"], &pool["machine_types"]), (&before, &json!(["new"])));
    }
}

#[test]
fn a_number_for_one_zone_is_never_a_total() {
    let dir = Dir::new();
    let each = |min, max| json!({"count": 2, "min": min, "max": max});
    for (body, totals, per_zone) in [
        (
            "autoscaling {\n min_node_count = 0\n max_node_count = 20\n}",
            json!(["unknown", 0, "unknown"]),
            each(json!(0), json!(20)),
        ),
        (
            "autoscaling {\n total_min_node_count = 1\n total_max_node_count = 20\n}",
            json!(["unknown", 1, 20]),
            each(json!(null), json!(null)),
        ),
        (
            "node_locations = [\"a\", \"b\", \"c\"]\nautoscaling {\n min_node_count = 1\n max_node_count = 20\n}",
            json!([6, 3, 60]),
            json!(null),
        ),
    ] {
        dir.write(
            "main.tf",
            format!("resource \"google_container_node_pool\" \"a\" {{\ninitial_node_count = 2\n{body}\n}}"),
        );
        let pool = &pools(&dir, "")[0];
        assert_eq!(
            (json!([pool["planned"], pool["min"], pool["max"]]), &pool["per_zone"]),
            (totals.clone(), &per_zone)
        );
        dir.run("pools").says(&format!("{}..{}", totals[1], totals[2]).replace("\"unknown\"", "?"));
    }
}

#[test]
fn rego_sees_what_pools_prints_and_changes_no_built_in_verdict() {
    let dir = Dir::new();
    dir.write("echo.rego", echo("pools"));
    let inputs: Vec<_> = case_inputs().iter().map(|input| format!("'{}'", input.display())).collect();
    let inputs = inputs.join(" ");
    let listed = dir.run(&format!("pools --format json {inputs}")).json();
    let (alone, beside) = (dir.report(&inputs), dir.report(&format!("{inputs} --policy echo.rego")));
    let sorted = |pools: &[Value]| {
        let mut pools = pools.to_vec();
        pools.sort_by_cached_key(Value::to_string);
        pools
    };
    let seen = dir.report(&format!("{inputs} --no-builtin --policy echo.rego"));
    assert_eq!(sorted(&echoed(&seen)), sorted(listed["pools"].as_array().unwrap()));
    let mut built_in = rules(&beside);
    built_in.retain(|rule| *rule != "main.warn");
    assert_eq!(built_in, rules(&alone));
    assert_eq!(beside["impact"]["totals"], alone["impact"]["totals"]);
}

#[test]
fn the_server_answers_with_pools() {
    let dir = Dir::with_request();
    dir.write("echo.rego", "package main\nclusters := data.poolguard.clusters\ndeny contains 1 if false");
    let server = Server::start(&dir, "--policy echo.rego");
    let listed = pools(&dir, "- --stdin-name input.json < plan.json");
    assert_eq!((&listed[0]["impact"]["kind"], &listed[0]["impact"]["removed"]), (&json!("shrunk"), &json!(5)));
    assert_eq!(server.ask("poolguard/pools", &dir.read("request")).1["result"], json!(listed));
    assert_eq!(server.ask("main/clusters", &dir.read("request")).1["result"][0]["pools"], json!(listed));
}

#[test]
fn each_cluster_and_the_run_are_handed_over_once() {
    let dir = Dir::with_plan();
    let cluster = pools(&dir, "")[0]["cluster"].as_str().unwrap().to_owned();
    dir.write("a.yaml", [group("a", &cluster, "m"), group("b", "west", "m")].join("---\n"))
        .write("sub/b.yaml", [group("c", "west", "m"), group("d", "null", "m"), group("e", "null", "m")].join("---\n"));
    for (list, expected) in [
        ("clusters", json!([["a", "workers"], ["b", "c"], ["d", "e"]])),
        ("runs", json!([["a", "b", "workers", "c", "d", "e"]])),
    ] {
        let report = dir.write("echo.rego", echo(list)).report("--no-builtin --policy echo.rego");
        let names = |group: &Value| group["pools"].as_array().unwrap().iter().map(|it| it["name"].clone()).collect();
        assert_eq!(echoed(&report).iter().map(names).collect::<Vec<Value>>(), *expected.as_array().unwrap());
        assert!(report["findings"].as_array().unwrap().iter().all(|finding| finding["location"].is_object()));
    }
}

#[test]
fn a_region_parts_clusters_of_one_name_only_if_all_their_pools_give_it() {
    let dir = Dir::new();
    let in_region = |name: &str| group(name, "main", "m").replace("spec: {", &format!("spec: {{region: {name}, "));
    dir.write("echo.rego", echo("clusters")).write("a.yaml", in_region("eu")).write("b.yaml", in_region("us"));
    assert_eq!(echoed(&dir.report("--policy echo.rego")).len(), 2);
    assert_eq!(echoed(&dir.write("c.yaml", group("c", "main", "m")).report("--policy echo.rego")).len(), 1);
}

#[test]
fn a_secret_that_equals_a_clusters_name_does_not_part_its_pools() {
    let dir = Dir::new();
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {stage: production-east}\n";
    let policy = r#"package main
        deny contains {"msg": json.marshal(cluster), "address": cluster.address} if {
            some cluster in data.poolguard.clusters
            count(cluster.pools) > 1
        }"#;
    dir.write("p.rego", policy)
        .write("a.yaml", group("a", "production-east", "m"))
        .write("b.yaml", [group("b", "production-east", "m"), secret.into()].join("---\n"));
    dir.run("check --policy p.rego").exits(1).says("withheld").says("Nodegroup/a").omits("production-east");
}

#[test]
fn no_exclusion_hides_a_pool_from_a_locked_quota() {
    let dir = Dir::new();
    dir.write("org/p.rego", echo("clusters")).lock(&["main.warn"]);
    dir.write("a.yaml", group("a", "east", "m")).write("b.yaml", group("b", "east", "m"));
    dir.write("poolguard.toml", "policies = ['org']\nexclude = ['a.yaml']\nsettings.org.x = 1");
    let clusters = echoed(&dir.report(""));
    assert_eq!((clusters.len(), clusters[0]["pools"].as_array().unwrap().len()), (1, 2));
}

#[test]
fn rego_sees_pools_that_went_with_their_document_or_their_file() {
    let dir = Dir::new();
    let policy = r#"package main
        deny contains sprintf("%s goes", [pool.name]) if {
            some pool in data.poolguard.pools
            pool.action == "delete"
        }
        deny contains "it has no kind" if not input.kind"#;
    dir.write("p.rego", policy)
        .write("old/a.yaml", [group("a", "east", "m"), group("b", "east", "m")].join("---\n"))
        .write("old/c.yaml", group("c", "east", "m"))
        .write("new/a.yaml", group("a", "east", "m"));
    let report = dir.report("new --base old --no-builtin --policy p.rego");
    let said = report["findings"].as_array().unwrap().iter().map(|found| json!([found["address"], found["message"]]));
    assert_eq!(said.collect::<Value>(), json!([["Nodegroup/b", "b goes"], ["Nodegroup/c", "c goes"]]));
}
