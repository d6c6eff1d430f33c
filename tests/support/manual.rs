//! The manual's examples. A `console` block is run, and must print what it shows. A block with
//! `title="FILE"` is written to that file first.

use std::fs;

use super::{Dir, project};

/// The info string and the text of each fenced block.
pub fn blocks(page: &str) -> Vec<(String, String)> {
    let text = fs::read_to_string(project(page)).unwrap();
    let fenced = text.split("\n```").skip(1).step_by(2);
    fenced.map(|block| block.split_once('\n').map(|(info, body)| (info.into(), format!("{body}\n"))).unwrap()).collect()
}

/// The one block of a page that holds `text`.
#[track_caller]
pub fn block_with(page: &str, text: &str) -> String {
    let mut found: Vec<_> = blocks(page).into_iter().filter(|(_, body)| body.contains(text)).collect();
    assert_eq!(found.len(), 1, "{page}: the blocks with `{text}`");
    found.remove(0).1
}

pub fn follow(page: &str, dir: &Dir, adapt: impl Fn(&str) -> String) {
    dir.copy(&project("docs/example"), "docs/example");
    let mut ran = 0;
    for (info, body) in blocks(page) {
        let body = adapt(&body);
        if let Some((_, file)) = info.split_once("title=") {
            dir.write(file.trim_matches('"'), &body);
        } else if info == "console" {
            let (commands, shown): (Vec<_>, Vec<_>) = body.lines().partition(|line| line.starts_with("$ "));
            let script: String = commands.iter().map(|line| format!("{}\n", &line[2..])).collect();
            let run = dir.sh(&format!("exec 2>&1\n{script}"));
            assert!(matches!(run.code, Some(0..=2)) && !run.stdout.contains("panicked"), "{page}: {run:?}");
            let printed = run.stdout;
            let mut lines = printed.lines();
            for line in &shown {
                let start = line.split("...").next().unwrap().trim_end();
                assert!(
                    start.is_empty() || lines.any(|printed| printed.starts_with(start)),
                    "{page}: `{line}` is not in:\n{printed}"
                );
            }
            assert_eq!(printed.contains("error: "), body.contains("error: "), "{page}:\n{printed}");
            ran += 1;
        }
    }
    assert!(ran > 0);
}
