//! Files as users bring them: good, bad, mistaken and oversized.

use serde_json::json;

use crate::support::{Dir, PINNED, rules};

#[test]
fn bad_input_names_the_file_and_the_cause() {
    let dir = Dir::with_plan();
    let plan = dir.read("plan.json");
    let log = r#"{"@level":"info","@module":"terraform.ui"}"#;
    for (name, content, cause) in [
        ("empty.json", "", "it is empty"),
        ("list.json", "[]", "it is empty"),
        ("comments.yaml", "# nothing\n---\n", "it is empty"),
        ("cut.json", &plan[..plan.len() / 2], "the JSON is cut off"),
        ("broken.yaml", "a: [1\nb: 2", "not valid YAML"),
        ("other.json", r#"{"name": "x"}"#, "neither a Terraform plan"),
        ("future.json", &plan.replacen(r#""1.2""#, r#""2.0""#, 1), "the plan has format version 2"),
        ("errored.json", &plan.replace(r#""errored":false"#, r#""errored":true"#), "planning failed"),
        ("two.json", &format!("{plan}{plan}"), "more text follows the plan"),
        ("tfplan", "PK\u{3}\u{4}\0\0", "this is a binary plan file; convert it with `terraform show -json tfplan"),
        ("log.json", &format!("{log}\n{log}\n"), "this is the log of `terraform plan -json`"),
        ("state.json", r#"{"version": 4, "serial": 1, "lineage": "x"}"#, "this is Terraform state"),
        ("shown.json", r#"{"format_version": "1.0", "values": {}}"#, "this is Terraform state"),
        ("copy.hcl", &dir.read("main.tf"), "this is Terraform source"),
        ("wrapped.json", &format!("[command]terraform-bin show\n{plan}\n::debug::exit 0"), "the wrapper of"),
        ("deep.yaml", &"[".repeat(100_000), "nested deeper"),
        ("mixed.yaml", &format!("{PINNED}---\nreplicas: 3\n"), "the document at line 12 has no `apiVersion`"),
    ] {
        dir.write(name, content).run(&format!("check {name}")).refuses(&format!("{name}: {cause}"));
    }
    dir.run("check missing.json").refuses("missing.json: No such file");
}

#[test]
fn a_broken_input_wins_over_findings_and_hides_none() {
    let dir = Dir::with_plan();
    let run = dir.write("empty.json", "").run("check --format json plan.json empty.json").exits(2);
    assert_eq!(rules(&run.json()), ["autoscaler-reverted"]);
    assert_eq!(run.json()["errors"][0]["input"], "empty.json");
}

#[test]
fn fail_on_sets_the_exit_code() {
    let dir = Dir::with_plan();
    dir.write("pool.yaml", PINNED).run("check pool.yaml").succeeds();
    dir.run("check pool.yaml --fail-on warning").exits(1);
    dir.run("check plan.json --fail-on never").succeeds();
    dir.run("check plan.json --no-builtin").refuses("no rule would run");
}

#[test]
fn an_input_with_no_pools_says_so() {
    Dir::new()
        .write("a.yaml", "apiVersion: v1\nkind: Namespace\n")
        .run("check a.yaml")
        .succeeds()
        .says("with no pools");
}

#[test]
fn however_a_file_is_saved_the_report_is_the_same() {
    let dir = Dir::with_plan();
    dir.write("pool.yaml", PINNED);
    let expected = dir.report("plan.json pool.yaml");
    assert_eq!(expected["findings"][1]["location"], json!({"file": "pool.yaml", "line": 9, "column": 3}));
    let savers: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let files = ["plan.json", "main.tf", "pool.yaml"].map(|name| (name, dir.read(name)));
    for save in savers {
        files.iter().for_each(|(name, text)| _ = dir.write(name, save(text)));
        assert_eq!(dir.report("plan.json pool.yaml"), expected);
    }
}

#[test]
fn standard_input_finds_the_source_in_the_working_directory() {
    let report = Dir::with_plan().report("- < plan.json");
    assert_eq!(report["findings"][0]["input"], "<stdin>");
    assert_eq!(report["findings"][0]["location"]["file"], "main.tf");
}

#[test]
fn a_partial_plan_says_so() {
    let dir = Dir::with_plan();
    dir.edit_json("plan.json", |plan| plan["complete"] = false.into())
        .run("check plan.json")
        .exits(1)
        .says("this plan is partial");
}

#[test]
fn a_directory_is_searched() {
    let dir = Dir::with_plan();
    dir.write(".gitignore", "plan.json").write("k8s/pool.yml", PINNED).write("package.json", "{ not json");
    dir.write(".terraform/pool.yaml", PINNED).write("chart/Chart.yaml", "apiVersion: v2\nname: x\n");
    dir.write("chart/templates/pool.yaml", "{{- if .Values.on }}\napiVersion: v1\nkind: Pod\n{{- end }}\n");
    dir.run("check").exits(1).says("checked 2 inputs").omits("chart");
    dir.write("k8s/broken.yaml", format!("{PINNED}a: [")).run("check .").refuses("k8s/broken.yaml: not valid YAML");
    dir.write("poolguard.toml", "exclude = ['k8s']").run("check .").exits(1).says("checked 1 input");
    Dir::new().run("check .").refuses("found no plan");
}

#[test]
fn limits_hold_under_ulimit() {
    let dir = Dir::with_plan();
    let level = |at: usize| format!("l{at}: &l{at} [{}]\n", vec![format!("*l{}", at - 1); 9].join(", "));
    dir.write("bomb.yaml", format!("{PINNED}l0: &l0 x\n{}", (1..12).map(level).collect::<String>()));
    let capped = |arguments| dir.sh(&format!("ulimit -v 1000000; ulimit -t 20; poolguard check {arguments}"));
    capped("plan.json").exits(1);
    capped("bomb.yaml").refuses("its aliases expand past the limit");
    dir.sh("truncate --size 2G huge.json").succeeds();
    capped("huge.json").refuses("larger than the limit of 1024 MiB");
}

#[test]
fn a_closed_pipe_is_a_normal_ending() {
    let dir = Dir::new();
    dir.write("many.yaml", format!("{PINNED}---\n").repeat(1000));
    assert_eq!(dir.sh("(poolguard check many.yaml; echo exit $? >&2) | head -c 1").stderr, "exit 0\n");
}

#[test]
fn a_broken_manifest_in_a_directory_is_never_skipped() {
    let alert = "note: \"{{ $labels.pod }}\"\nmore: |\n  {{ $value }}\n";
    for (content, cause) in [
        (format!("{PINNED}{alert}broken: [\n"), "not valid YAML"),
        (PINNED.replace("kind:", "Kind:"), "the document at line 1 has no `kind`"),
        (
            format!("{PINNED}---\n{}", PINNED.replace("apiVersion:", "version:")),
            "the document at line 12 has no `apiVersion`",
        ),
        (PINNED.repeat(2), "has `kind` twice; is a `---` missing?"),
    ] {
        Dir::with_plan().write("pool.yaml", content).run("check .").refuses(cause);
    }
}

#[test]
fn what_a_search_passes_over_is_listed() {
    let dir = Dir::with_plan();
    dir.write("tfplan", "PK\u{3}\u{4}\0\0").write("state.json", r#"{"version": 4, "serial": 1, "lineage": "x"}"#);
    let report = dir.sh("mkdir real && ln -s real link && poolguard check . --format json").exits(1).json();
    let skipped: Vec<_> = report["skipped"].as_array().unwrap().iter().map(|skipped| &skipped["input"]).collect();
    assert_eq!(skipped, ["state.json", "link"]);
}

#[test]
fn a_kustomize_patch_is_neither_judged_nor_fixed() {
    let dir = Dir::new();
    dir.write("overlay/kustomization.yaml", "patches:\n  - path: more.yaml\n").write("overlay/more.yaml", PINNED);
    dir.run("check --skip-unrelated overlay/more.yaml").refuses("a Kustomize patch").omits("count-not-ignored");
    dir.run("fix overlay").refuses("a Kustomize patch");
    assert_eq!(dir.read("overlay/more.yaml"), PINNED);
}

#[test]
fn a_large_plan_reads_the_same_whatever_its_layout() {
    let dir = Dir::with_plan();
    let (plan, expected) = (dir.read("plan.json"), dir.report("plan.json"));
    let opening_with =
        |members: &str| plan.replacen('{', &format!("{{{members},\"padding\":\"{}\",", " ".repeat(2 << 20)), 1);
    let decoys = r#""decoy":{"resource_changes":[],"prior_state":{},"configuration":{}}"#;
    let sorted = format!("{:#}", serde_json::from_str::<serde_json::Value>(&opening_with("\"a\":1")).unwrap());
    for layout in [opening_with("\"a\":1"), opening_with(decoys), sorted] {
        assert_eq!(dir.write("plan.json", &layout).report("plan.json"), expected);
        for broken in
            [&layout.trim_end()[..layout.trim_end().len() - 1], &format!("{layout}x"), &layout.replacen(',', ",,", 1)]
        {
            dir.write("plan.json", broken).run("check plan.json").exits(2);
        }
    }
    dir.write("plan.json", opening_with("\"resource_changes\":[]")).run("check plan.json").refuses("repeated");
}

#[test]
fn only_templates_of_pools_fail_among_other_tools_files() {
    let dir = Dir::with_plan();
    let templated = |value: &str| PINNED.replace("\"2\"", value).replace("  replicas: 3\n", "");
    dir.write("chart/Chart.yaml", "name: x").write("chart/templates/a.yaml", templated("\"{{ .Values.min }}\""));
    dir.write("flux.yaml", templated("${MIN}"))
        .write("jinja.yaml", format!("{{% for x in y %}}\n{PINNED}{{% endfor %}}\n"));
    dir.write("hcl.yaml", format!("{PINNED}zones:\n%{{ for z in zones }}\n- ${{z}}\n%{{ endfor }}\n"));
    dir.write("arm.json", "{ // comment\n\"apiVersion\": \"2024-01-01\"}").run("new team --lang rego").succeeds();
    for arguments in [".", ". --policy team"] {
        let report = dir.report(arguments);
        let unchecked: Vec<_> = report["errors"].as_array().unwrap().iter().map(|error| &error["input"]).collect();
        assert_eq!(unchecked, ["hcl.yaml", "jinja.yaml"]);
    }
    assert_eq!(rules(&dir.report(".")), ["autoscaler-reverted"]);
}

#[test]
fn a_template_of_what_is_only_named_like_a_pool_fails_nothing() {
    let dir = Dir::with_plan();
    let template = |api: &str, kind: &str| format!("{{% if on %}}\napiVersion: {api}\nkind: {kind}\n{{% endif %}}\n");
    dir.write("brokers.yaml", template("kafka.strimzi.io/v1beta2", "KafkaNodePool"));
    dir.write("nodes.yaml", template("example.test/v1", "EdgeNodePool"));
    let report = dir.report(".");
    let unchecked: Vec<_> = report["errors"].as_array().unwrap().iter().map(|error| &error["input"]).collect();
    assert_eq!(unchecked, ["nodes.yaml"]);
    dir.write("rendered.yaml", "apiVersion: kafka.strimzi.io/v1beta2\nkind: KafkaNodePool\nmetadata: {name: a}\n");
    dir.run("check rendered.yaml --fail-on note").succeeds();
}
