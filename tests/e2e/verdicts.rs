//! Every file is an input, not checked, or unrelated.

use std::fs::File;
use std::process::Stdio;

use poolguard::{Config, Engine, Input, Report, Status};
use serde_json::json;

use crate::support::{Dir, HARMLESS, INVERTED, PINNED, QUIET, rules};

const ZIP: &str = "PK\u{3}\u{4}\0\0";

/// `I` for an input, `N` for not checked and `-` for unrelated.
fn verdict(report: &Report, name: &str) -> char {
    if report.errors.iter().any(|error| error.input.ends_with(name)) {
        'N'
    } else if report.inputs.iter().any(|input| input.ends_with(name)) {
        'I'
    } else {
        '-'
    }
}

#[test]
fn each_kind_of_file_has_its_verdict() {
    let policies = Dir::with_plan();
    policies.write("quiet.rego", QUIET).lock(&["invalid-bounds"]);
    let engines = [None, Some("quiet.rego"), Some("org")].map(|policy| {
        let mut config = Config::default();
        config.policies.extend(policy.map(|policy| policies.path(policy).to_string_lossy().into()));
        Engine::new(config).unwrap()
    });
    let plan = policies.read("plan.json").replacen('{', r#"{"policy":"home/${aws:username}/{{ x }}","#, 1);
    let pretty = format!("{:#}", policies.read_json("plan.json"));
    let errored = plan.replace(r#""errored":false"#, r#""errored":true"#);
    let template = |manifest: &str| format!("{{{{- if .Values.on }}}}\n{manifest}{{{{- end }}}}\n");
    let alert = "---\napiVersion: a.test/v1\nkind: Alert\nsummary: Node {{ $labels.node }} is down\n oops: 1\n";
    let pool =
        json!({"apiVersion": "eks.services.k8s.aws/v1alpha1", "kind": "Nodegroup", "from": "deploymentTemplate"});
    let two_faced = pool.to_string().replacen('{', r#"{"format_version":"1.2","resource_changes":[],"#, 1);
    let jsonnet = |api, kind| format!("local n = 1;\n{{\n  apiVersion: '{api}',\n  kind: '{kind}',\n}}\n");
    let patch = |kind| format!("patches:\n- target: {{kind: '{kind}'}}\n  patch: '[]'\n");
    let unmarked_utf16: String = INVERTED.chars().flat_map(|c| [c, '\0']).collect();

    // Named, and then found in a directory; each with the built-in rules, with Rego, and with a locked rule.
    #[rustfmt::skip]
    let table: [(&str, &str, &str); _] = [
        ("III III", "prod.json", &plan),
        ("III III", "plan.tf.json", &plan),
        ("III --I", "plan.txt", &plan),
        ("NNN NNN", "errored.json", &errored),
        ("NNN NNN", "cut.json", &plan[..900]),
        ("NNN NNN", "cut-early.json", &pretty[..20]),
        ("NNN NNN", "wrapped.json", &format!("[{plan}]")),
        ("NNN NNN", "two-faced.json", &two_faced),
        ("NNN NNN", "plans/empty.json", ""),
        ("NNN NNN", "plan.json", r#"{"errors": [{"status": "404"}]}"#),
        ("NNN NNN", "prod.tfplan.json", "<html>Bad Gateway</html>"),
        ("NNN NNN", "log.json", r#"{"@level":"info","@module":"terraform.ui"}"#),
        ("NNN NNN", "tfplan", ZIP),
        ("NNN ---", "state.json", r#"{"version": 4, "serial": 1, "lineage": "x"}"#),
        ("III III", "pool.yaml", INVERTED),
        ("III III", "pool.json", &pool.to_string()),
        ("III III", "templates/pool.yaml", &format!("{INVERTED}# no {{{{ }}}} here\n")),
        ("III III", "map.yaml", HARMLESS),
        ("III --I", "pool.txt", INVERTED),
        ("III --I", "node_modules/pool.yaml", INVERTED),
        ("III --I", "._pool.yaml", INVERTED),
        ("III ---", ".terraform/pool.yaml", INVERTED),
        ("NNN NNN", "broken-pool.yaml", &format!("{INVERTED}{alert}")),
        ("NNN NNN", "run-together.yaml", &format!("{INVERTED}{HARMLESS}")),
        ("NNN --N", "broken-pool.txt", &format!("{INVERTED}{alert}")),
        ("NNN NNN", "utf16.yaml", &unmarked_utf16),
        ("NNN NNN", "templates/pools.yaml", &template(INVERTED)),
        ("NNN NNN", "pool.jsonnet", &jsonnet("eksctl.io/v1alpha5", "ClusterConfig")),
        ("NIN NNN", "kustomization.yaml", &patch("Job|MachineDeployment")),
        ("NIN -N-", "kustomization.yml", &patch("Job")),
        ("NNN -N-", "broken-map.yaml", &HARMLESS.replace("ok", "%s")),
        ("NNN -N-", "templates/map.yaml", &template(HARMLESS)),
        ("NNN -N-", "map.jsonnet", &jsonnet("v1", "ConfigMap")),
        ("NIN -I-", "package.json", r#"{"name": "x"}"#),
        ("NNN ---", "tsconfig.json", "{ // comment\n}"),
        ("NNN ---", "empty.yaml", ""),
        ("NNN ---", "README.md", &format!("# Pools\n\n```yaml\n{HARMLESS}---\n{INVERTED}---\n```\n")),
        ("NNN ---", "logo.png", "\u{89}PNG\0\0"),
    ];
    let mut wrong = Vec::new();
    for (expected, name, content) in table {
        let dir = Dir::new();
        dir.write("ok.yaml", HARMLESS).write(name, content);
        let verdicts = |path| -> String {
            engines.iter().map(|engine| verdict(&engine.check(vec![Input::path(dir.path(path))]), name)).collect()
        };
        let given = format!("{} {}", verdicts(name), verdicts(""));
        if given != expected {
            wrong.push(format!("{name}: {given}, not {expected}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_plan_that_is_cut_off_anywhere_is_not_checked() {
    let (dir, engine) = (Dir::with_plan(), Engine::new(Config::default()).unwrap());
    for plan in [dir.read("plan.json"), format!("{:#}", dir.read_json("plan.json"))] {
        for length in (8..80).chain((80..plan.trim_end().len()).step_by(211)) {
            let report = engine.check(vec![Input::bytes("prod.json", &plan[..length]).if_related()]);
            assert_eq!(report.status, Status::Incomplete, "{}", &plan[..length]);
        }
    }
}

#[test]
fn a_saved_plan_needs_its_own_json_beside_it() {
    for saved in [ZIP, r#"{"meta": {}, "encrypted_data": "AA", "encryption_version": "v0"}"#] {
        let dir = Dir::with_plan();
        dir.write("plan.tfplan", saved).run("check .").exits(1);
        dir.write("prod.tfplan", saved).run("check .").refuses("prod.tfplan: this is a binary plan file");
    }
}

#[test]
fn each_named_directory_needs_an_input() {
    Dir::new().write("ok.yaml", HARMLESS).write("out/notes", "").run("check out ok.yaml").refuses("out: found no plan");
}

#[test]
fn an_earlier_report_or_baseline_is_no_input() {
    let dir = Dir::new();
    dir.write("pool.yaml", PINNED).write("quiet.rego", QUIET).run("baseline .").succeeds();
    for _ in 0..2 {
        let run = dir.run("check . -p quiet.rego -f sarif=a.json -f gitlab=b.json -f json=plan-report.json");
        run.succeeds().says("checked 1 input");
    }
}

#[test]
fn a_dangling_link_is_an_error_unless_an_editor_left_it() {
    let dir = Dir::new();
    dir.write("pool.yaml", INVERTED).sh("ln -s me@host.1 '.#pool.yaml' && poolguard check .").exits(1);
    dir.sh("ln -s nowhere gone.yaml && poolguard check .").refuses("gone.yaml");
}

#[test]
fn a_pipe_among_the_files_is_not_waited_for() {
    Dir::with_plan().sh("mkfifo pipe.tf pipe.yaml && timeout 60 poolguard check .").exits(1);
}

#[test]
fn tofu_source_is_read_though_the_plan_names_no_tool() {
    let report = Dir::with_plan().sh("mv main.tf main.tofu && poolguard check plan.json -f json").exits(1).json();
    assert_eq!(report["findings"][0]["location"]["file"], "main.tofu");
}

#[test]
fn reports_hold_nothing_that_their_reader_cannot_take_or_trust() {
    let dir = Dir::new();
    dir.write("\u{fffe}.yaml", INVERTED).run("check . -f junit").exits(1).omits("\u{fffe}");
    dir.write("pool.yaml", PINNED).run("check pool.yaml -f markdown").succeeds().omits("No pool changes");
}

#[test]
fn a_large_file_that_changes_during_a_run_neither_crashes_it_nor_passes() {
    let dir = Dir::new();
    // Above the size from which a file is read on all cores.
    let whole = format!("{}{INVERTED}", format!("# SECRET {:100}\n", "").repeat(50_000));
    for round in 0..6 {
        dir.write("pool.yaml", &whole);
        let mut check = dir.command("exec poolguard check pool.yaml");
        let mut check = check.stdout(Stdio::null()).stderr(File::create(dir.path("errors")).unwrap()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(round * 15));
        let mut file = File::options().write(true).open(dir.path("pool.yaml")).unwrap();
        if round % 2 == 0 {
            file.set_len(0).unwrap();
        } else {
            std::io::Write::write_all(&mut file, &vec![0xff; whole.len()]).unwrap();
        }
        let (code, errors) = (check.wait().unwrap().code(), dir.read("errors"));
        assert!(code == Some(1) || code == Some(2) && errors.contains("pool.yaml: "), "{code:?}: {errors:.200}");
        assert!(!errors.contains("SECRET"));
    }
}

#[test]
fn what_is_rendered_elsewhere_can_be_accepted_but_not_under_a_lock() {
    let template = INVERTED.replace("web", "{{ .Values.name }}");
    let waiver = "[[waivers]]\nrule = 'not-checked'\naddress = '*'\ninput = 'chart/*'\nreason = 'rendered in CI'\n";
    let ways: [&dyn Fn(&Dir); 4] = [
        &|dir| _ = dir.write("poolguard.toml", "exclude = ['chart']"),
        &|dir| _ = dir.write("poolguard.toml", waiver),
        &|dir| _ = dir.replace("chart/templates/a.yaml", "api", "# poolguard:ignore not-checked rendered in CI\napi"),
        &|dir| _ = dir.write("poolguard.toml", "baseline = 'known.json'").run("baseline .").succeeds(),
    ];
    for accept in ways {
        let dir = Dir::new();
        dir.write("ok.yaml", HARMLESS).write("chart/Chart.yaml", "name: x").write("chart/templates/a.yaml", &template);
        let report = dir.run("check . -f json").refuses("helm template chart | poolguard check -").json();
        assert_eq!((&report["errors"][0]["rule"], rules(&report).len()), (&json!("not-checked"), 0));
        accept(&dir);
        dir.run("check .").succeeds();
        dir.lock(&["invalid-bounds"]).run("check . -p org").refuses("chart/templates/a.yaml");
        dir.run("baseline . -p org").refuses("not written");
    }
}

#[test]
fn a_broken_file_can_only_be_excluded() {
    let dir = Dir::new();
    dir.write("ok.yaml", HARMLESS).write("pool.yaml", format!("{INVERTED}a: [\n"));
    dir.write("poolguard.toml", "[[waivers]]\nrule = 'not-checked'\naddress = '*'\nreason = 'any'\n");
    dir.run("check .").refuses("pool.yaml: not valid YAML");
    dir.run("check . -f json=pool.yaml").refuses("would overwrite an input");
    dir.write("poolguard.toml", "exclude = ['pool.yaml']").run("check .").succeeds();
}
