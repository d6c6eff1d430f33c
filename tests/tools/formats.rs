//! What poolguard prints, as the tool that reads it sees it.

use serde_json::json;

use crate::support::changes::pool;
use crate::support::{Dir, HARMLESS};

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
    assert!(html.starts_with("<h3>❌ poolguard is incomplete") && html.contains("<table>"), "{html}");
    assert!(html.contains("7 → 2 → 2</td>") && !html.contains("<img"), "{html}");
    let run = &dir.read_json("out/r.sarif")["runs"][0];
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "a%2Cb%3A%20c.yaml");
}

/// Seeded jumbles of Markdown, as the names of pools that change, and as the messages and help of a policy.
#[test]
fn users_text_stays_text_in_rendered_markdown() {
    let pieces = "`|``|```|\n|\n\n| |    |\\|*|_|~~|@team|#12|GH-3|:smile:|www.|a.test|http://|[a]|(b)|!|<img>|</details>|\
                  <!--|&#64;|$x$|- |---|===|> |# |Word|.|:";
    let pieces: Vec<_> = pieces.split('|').chain(["|"]).collect();
    let mut random = fastrand::Rng::with_seed(16);
    let mut jumble = || (0..random.usize(1..12)).map(|_| *random.choice(&pieces).unwrap()).collect::<String>();
    let (dir, count) = (Dir::new(), 60);
    let names: Vec<_> = (0..count).map(|at| json!(format!("{}{at}", jumble())).to_string()).collect();
    for (version, replicas) in [("old", 9), ("new", 1)] {
        dir.write(format!("{version}/a.yaml"), names.iter().map(|name| pool(name, replicas)).collect::<String>());
    }
    let said: Vec<_> = (0..150).map(|_| json!({"msg": format!("{}a", jumble()), "help": jumble()})).collect();
    dir.write("said.rego", format!("package main\ndeny contains said if some said in {}\n", json!(said)));
    dir.write("one.yaml", HARMLESS);
    for (arguments, rows) in [("new --base old", 2 * count), ("one.yaml -p said.rego", 0)] {
        dir.run(&format!("check {arguments} -f sarif=r.sarif -f junit=r.xml -f markdown=r.md")).says("checked 1 input");
        let read = dir.node("read-reports.mjs", "r.sarif r.xml r.md").succeeds().json();
        let html = read["html"].as_str().unwrap();
        assert!(html.len() > 10_000 && html.matches("<td>").count() == 4 * rows, "{html}");
        let own = "h3 h4 p br strong sub code pre table thead tbody tr th td ul li details summary";
        for piece in html.split('<').skip(1) {
            let (tag, text) = piece.split_once('>').unwrap();
            let name = tag.trim_start_matches('/').split(' ').next().unwrap();
            assert!(own.split(' ').any(|own| own == name), "{piece} in {html}");
            let is_active = ["@", "#1", "GH-", ":smile:", "$", "www."].iter().any(|start| text.contains(start));
            assert!(tag.starts_with("code") || !is_active, "{piece} in {html}");
        }
    }
}

#[test]
fn shells_get_completions() {
    Dir::new().sh("bash -c 'source <(poolguard completions bash) && complete -p poolguard'").succeeds();
}
