//! `--render`, with the real `kustomize`, `helm` and `terraform`. Nothing here has anything to download.

use serde_json::Value;

use crate::support::changes::{NINE_TO_NONE, node_group, pool};
use crate::support::{Dir, PINNED, rules};

const CHART: &str = "{apiVersion: v2, name: pools, version: 1.0.0}";

fn patch(replicas: u32) -> String {
    pool("web", replicas).replace("  clusterName: east\n", "")
}

/// One base, and two overlays of which `prod` patches it.
fn overlays() -> Dir {
    let dir = Dir::new().using("renderers");
    dir.write("base/kustomization.yaml", "resources: [web.yaml]").write("base/web.yaml", pool("web", 2));
    dir.write("prod/kustomization.yaml", "{namePrefix: prod-, resources: [../base], patches: [{path: size.yaml}]}");
    dir.write("prod/size.yaml", patch(9)).write("dev/kustomization.yaml", "{namespace: dev, resources: [../base]}");
    dir
}

fn chart() -> Dir {
    let dir = Dir::new().using("renderers");
    let template =
        format!("{{{{- if .Values.on }}}}\n{}{{{{- end }}}}\n", pool("web", 0).replace(": 0", ": {{ .Values.size }}"));
    dir.write("chart/Chart.yaml", CHART).write("chart/values.yaml", "{'on': true, size: 9}");
    dir.write("chart/templates/web.yaml", template);
    dir
}

fn places(report: &Value) -> Vec<String> {
    let place = |at: &Value| format!("{}:{}", at["file"].as_str().unwrap(), at["line"]);
    report["findings"].as_array().unwrap().iter().map(|finding| place(&finding["location"])).collect()
}

#[test]
fn only_kustomizations_that_no_other_uses_are_checked_and_each_file_once() {
    let dir = overlays();
    dir.run("check").refuses("Kustomize patch").says("--render");
    dir.write("loose.yaml", pool("loose", 1)).write("base/unlisted.yaml", pool("unlisted", 1));
    let expected = [
        "base/unlisted.yaml unlisted apply",
        "dev/kustomization.yaml web apply",
        "loose.yaml loose apply",
        "prod/kustomization.yaml prod-web apply",
    ];
    assert_eq!(dir.pools("--render"), expected);
    assert_eq!(dir.pools("--render prod/size.yaml"), expected[3..]);
    dir.write("poolguard.toml", "exclude = ['dev/**']");
    assert_eq!(dir.pools("--render").len(), 3);
}

#[test]
fn both_versions_are_rendered_and_a_finding_points_at_what_set_the_value() {
    let dir = overlays();
    dir.branch_off().run("check --render --base main --fail-on note").succeeds();
    dir.write("prod/size.yaml", patch(0)).write("base/web.yaml", pool("web", 0));
    let before = dir.state();
    let report = dir.report("--render --base main");
    assert_eq!(rules(&report), ["pool-shrinks"; 2]);
    assert_eq!(places(&report), ["base/web.yaml:7", "prod/size.yaml:7"]);
    assert_eq!(dir.state(), before);
    let inline = r#"{resources: [../base], namespace: dev, patches: [{target: {kind: MachineDeployment},
        patch: '[{"op": "replace", "path": "/spec/replicas", "value": 0}]'}]}"#;
    dir.git("checkout -q .").write("dev/kustomization.yaml", inline);
    assert_eq!(places(&dir.report("--render --base main")), ["dev/kustomization.yaml:1"]);
    dir.git("rm -qrf dev");
    assert_eq!(rules(&dir.report("--render --base main")), ["pool-destroy"]);
}

#[test]
fn the_earlier_version_is_rendered_with_the_files_that_git_ignores() {
    let dir = overlays();
    dir.write("base/kustomization.yaml", "{resources: [web.yaml], secretGenerator: [{name: a, envs: [a.env]}]}");
    dir.write("base/a.env", "A=b").write("base/.gitignore", "*.env").branch_off().write("prod/size.yaml", patch(0));
    dir.run("check --render --base main").succeeds().says(NINE_TO_NONE);
}

#[test]
fn waivers_in_source_files_count_and_fix_only_advises() {
    let dir = Dir::new().using("renderers");
    dir.write("k/kustomization.yaml", "{nameSuffix: -a, resources: [web.yaml]}").write("k/web.yaml", PINNED);
    dir.write("chart/Chart.yaml", CHART).write("chart/templates/web.yaml", format!("{{{{/* a pool */}}}}\n{PINNED}"));
    assert_eq!(places(&dir.report("--render")), ["chart/templates/web.yaml:10", "k/web.yaml:9"]);
    let before = dir.state();
    dir.run("fix --render").succeeds().says("it is rendered");
    assert_eq!(dir.state(), before);
    for file in ["k/web.yaml", "chart/templates/web.yaml"] {
        dir.replace(file, "replicas: 3", "replicas: 3 # poolguard:ignore count-not-ignored on purpose");
    }
    let report = dir.report("--render");
    assert!(rules(&report).is_empty() && report["notices"].as_array().unwrap().is_empty(), "{report}");
    let by: Vec<_> = report["waived"].as_array().unwrap().iter().map(|waived| &waived["waived_by"]).collect();
    assert_eq!(by, ["chart/templates/web.yaml:10", "k/web.yaml:9"]);
}

#[test]
fn a_chart_is_rendered_with_its_subcharts_in_both_versions() {
    let dir = chart();
    dir.write("chart/charts/sub/Chart.yaml", CHART.replace("pools", "sub"))
        .write("chart/charts/sub/templates/db.yaml", pool("db", 1));
    dir.run("check").refuses("unrendered template");
    dir.branch_off().write("chart/values.yaml", "{'on': true, size: 0}");
    assert_eq!(dir.pools("--render --base main"), ["chart/Chart.yaml db no-op", "chart/Chart.yaml web update"]);
    assert_eq!(places(&dir.report("chart/values.yaml --render --base main")), ["chart/templates/web.yaml:8"]);
    dir.write("chart/values.yaml", "{'on': false}");
    dir.run("check --render --base main").says("pool-destroy").says("renders nothing");
}

#[test]
fn downloaded_dependencies_serve_both_versions_of_an_unchanged_chart() {
    let dir = chart();
    let umbrella = "{apiVersion: v2, name: all, version: 1.0.0, dependencies: [{name: pools, version: 1.0.0}]}";
    dir.write("all/Chart.yaml", umbrella).sh("helm package chart --destination all/charts && rm -r chart").succeeds();
    dir.branch_off().write("all/values.yaml", "pools: {size: 0}");
    assert_eq!(places(&dir.report("--render --base main")), ["all/Chart.yaml:1"]);
}

#[test]
fn a_failure_is_exit_2_with_the_tools_words_unless_no_policy_could_care() {
    let dir = overlays();
    dir.write("prod/size.yaml", patch(9).replace("web", "nobody")).branch_off();
    dir.run("check --render").refuses("`kustomize build` failed").says("nobody");
    dir.write("prod/size.yaml", patch(9));
    dir.run("check --render --base main").refuses("its earlier version cannot be read").omits("poolguard-");
    dir.write("chart/Chart.yaml", CHART)
        .write("chart/templates/a.yaml", "apiVersion: v1\nkind: Service\n{{ fail \"no luck\" }}");
    dir.run("check --render").succeeds();
    dir.write("chart/templates/b.yaml", pool("web", 1)).run("check --render").refuses("no luck");
    dir.sh("PATH=$(dirname $(command -v poolguard)) poolguard check --render")
        .refuses("needs `kustomize` or `kubectl`");
}

#[test]
fn functions_stay_off_and_only_the_flag_runs_a_program_within_its_time() {
    let dir = overlays();
    let function = "{apiVersion: example.test/v1, kind: Mark, metadata: {name: a, annotations: \
                    {config.kubernetes.io/function: 'exec: {path: ./mark}'}}}";
    dir.write("dev/kustomization.yaml", "{resources: [../base], transformers: [mark.yaml]}")
        .write("dev/mark.yaml", function);
    dir.write("dev/mark", "#!/bin/sh\ntouch ran; cat")
        .write("bin/kustomize", "#!/bin/sh\ntouch started; exec sleep 60");
    dir.sh("chmod +x dev/mark bin/kustomize").succeeds();
    dir.run("check dev --render").refuses("plugins disabled");
    dir.sh("PATH=$PWD/bin:$PATH poolguard check prod").exits(2);
    assert_eq!(dir.sh("find . -name ran -o -name started").stdout, "");
    dir.sh("PATH=$PWD/bin:$PATH poolguard check prod --render --render-timeout 1").refuses("longer than 1 s");
    dir.write("poolguard.toml", "render = true").run("check prod").refuses("render");
}

#[test]
fn a_file_that_renders_to_nothing_does_not_escape_a_locked_rule() {
    let dir = chart();
    dir.write(
        "acme/poolguard-bundle.toml",
        "format = 1\nname = 'acme'\nversion = '1.0.0'\nlocked = ['count-not-ignored']",
    );
    dir.write("k/web.yaml", PINNED).write("k/gone.yaml", patch(1) + "$patch: delete\n");
    dir.write("k/kustomization.yaml", "{resources: [web.yaml], patches: [{path: gone.yaml}]}");
    dir.run("check chart --render -p acme").succeeds();
    dir.write("chart/values.yaml", "{'on': false}").run("check chart k --render --fail-on warning").succeeds();
    dir.run("check chart --render -p acme").refuses("unrendered template");
    assert_eq!(rules(&dir.report("k --render -p acme")), ["count-not-ignored"]);
    dir.write("k/kustomization.yaml", "resources: [web.yaml]").sh("rm k/gone.yaml").succeeds();
    assert_eq!(rules(&dir.report("k --render -p acme")), ["count-not-ignored"]);
    dir.write("poolguard.toml", "exclude = ['k/**']");
    assert_eq!(rules(&dir.report("k --render -p acme")), ["count-not-ignored"]);
}

#[test]
fn terraform_installs_each_versions_modules_outside_the_work_tree() {
    let (module, dir) = (Dir::new(), Dir::new().using("terraform"));
    module.write("main.tf", node_group("web", "9")).branch_off().write("main.tf", node_group("web", "0")).commit();
    let call = |branch| {
        format!("module \"eks\" {{\n  source = \"git::file://{}?ref={branch}\"\n}}\n", module.path("").display())
    };
    dir.write("main.tf", call("main")).branch_off().write("main.tf", call("work"));
    let offline = "CHECKPOINT_DISABLE=1 AWS_EC2_METADATA_DISABLED=true unshare --map-root-user --net";
    let before = dir.state();
    dir.sh(&format!("{offline} poolguard check --render --base main"))
        .says(NINE_TO_NONE)
        .says("main.tf:")
        .omits("poolguard-");
    assert_eq!(dir.state(), before);
    dir.write("main.tf", call("nothing"));
    dir.sh(&format!("{offline} poolguard check --render")).refuses("`terraform get` failed").omits("poolguard-");
}
