//! What poolguard prints, as the tool that reads it sees it.

use serde_json::json;

use crate::support::Dir;

#[test]
fn colour_is_for_terminals_without_no_color() {
    let on_terminal = |variables| {
        Dir::with_plan().sh(&format!("script -qc 'env {variables} TERM=xterm poolguard check plan.json' /dev/null"))
    };
    on_terminal("-u NO_COLOR").says("\u{1b}[1m");
    on_terminal("NO_COLOR=1").says("autoscaler-reverted").omits("\u{1b}[1m");
}

#[test]
fn published_parsers_read_sarif_junit_and_markdown() {
    let dir = Dir::with_hostile_names();
    dir.write("cut/plan.json", "{")
        .run("check . -f sarif=out/r.sarif -f junit=out/r.xml -f markdown=out/r.md")
        .exits(2);
    let read = dir.node("read-reports.mjs", "out/r.sarif out/r.xml out/r.md").succeeds().json();
    assert_eq!(read["junit"], json!({"tests": 3, "failures": 1, "errors": 1}));
    let html = read["html"].as_str().unwrap();
    assert!(
        html.starts_with("<h3>poolguard</h3>\n<table>") && html.contains("<td>7 → 2</td>") && !html.contains("<img"),
        "{html}"
    );
    let run = &dir.read_json("out/r.sarif")["runs"][0];
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "a%2Cb%3A%20c.yaml");
}

#[test]
fn shells_get_completions() {
    Dir::new().sh("bash -c 'source <(poolguard completions bash) && complete -p poolguard'").succeeds();
}
