//! Which of the host's folders may use which, as `docs/architecture.md` lists it.

use std::fs;

use walkdir::WalkDir;

use crate::support::project;

/// The folders that the one with this name may use, beside itself.
fn may_use(folder: &str) -> &'static [&'static str] {
    match folder {
        "model" | "inputs" => &[],
        "sandbox" | "formats" | "inputs::text" => &["model"],
        "engine" => &["model", "sandbox"],
        "config" => &["model", "inputs::text"],
        "bundle" | "inputs::reader" => &["model", "inputs::text", "config"],
        _ if folder.starts_with("inputs::") => &["model", "inputs::text", "config", "inputs::reader"],
        _ => panic!("say here what `{folder}` may use"),
    }
}

/// The module path and the text of each file under `directory`.
fn modules(directory: &str) -> Vec<(Vec<String>, String)> {
    let (root, mut modules) = (project(directory), Vec::new());
    for entry in WalkDir::new(&root).into_iter().map(Result::unwrap) {
        if entry.path().extension().is_some_and(|extension| extension == "rs") {
            let path = entry.path().strip_prefix(&root).unwrap().with_extension("");
            let parts = path.iter().map(|part| part.to_string_lossy().into_owned()).filter(|part| part != "mod");
            modules.push((parts.collect(), fs::read_to_string(entry.path()).unwrap()));
        }
    }
    assert!(modules.len() > 10);
    modules
}

fn folder_of(path: &[String]) -> String {
    let depth = if path.first().is_some_and(|first| first == "inputs") { 2 } else { 1 };
    path[..depth.min(path.len())].join("::")
}

/// The paths in `code` that leave the folder of `module` the wrong way. A name that `lib.rs` exports is in no folder.
fn wrong_paths(module: &[String], code: &str) -> Vec<String> {
    let (own, mut wrong) = (folder_of(module), Vec::new());
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    for word in lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':')) {
        let mut target = match word.split_once("::") {
            Some(("crate", _)) => Vec::new(),
            Some(("super", _)) => module.to_vec(),
            _ => continue,
        };
        for part in word.split("::").filter(|part| *part != "crate") {
            if part == "super" {
                target.pop();
            } else {
                target.push(part.into());
            }
        }
        let used = folder_of(&target);
        if used != own && !may_use(&own).contains(&used.as_str()) {
            wrong.push(format!("{} uses {word}", module.join("::")));
        }
    }
    wrong
}

#[test]
fn imports_run_one_way() {
    let mut wrong = Vec::new();
    for (module, code) in modules("host/src") {
        // These put the folders together.
        if module != ["lib"] && module[0] != "api" {
            wrong.extend(wrong_paths(&module, &code));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_wrong_import_is_seen_however_it_is_written() {
    let module = ["inputs", "terraform", "plan"].map(String::from);
    for code in [
        "use crate::engine::Run;",
        "use crate::{model, sandbox};",
        "use crate::Engine;",
        "use super::super::kubernetes::reader;",
        "let search = crate::inputs::search::Search::new();",
    ] {
        assert_eq!(wrong_paths(&module, code).len(), 1, "{code}");
    }
    assert!(wrong_paths(&module, "use super::source; use crate::model::{Error, files};").is_empty());
}

/// The binary is a crate of its own, so the compiler holds it to the public API unless it takes in a file.
#[test]
fn the_cli_takes_in_no_file_of_the_library() {
    for (module, code) in modules("host/cli") {
        assert!(!code.contains("#[path") && !code.contains("include!("), "{module:?}");
    }
}

#[test]
fn the_small_host_names_no_format() {
    for (module, code) in modules("host/src") {
        if ["model", "sandbox", "engine"].contains(&module[0].as_str()) {
            let code = code.to_lowercase();
            let is_named = |word: &&str| {
                ["terraform", "kubernetes"].iter().any(|name| word.contains(name)) || ["rego", "oci"].contains(word)
            };
            assert_eq!(code.split(|c: char| !c.is_alphanumeric()).find(is_named), None, "{module:?}");
        }
    }
}

/// The host gives one instance of it many inputs. What it keeps through `for_this_input` is dropped between them.
#[test]
fn the_built_in_policy_has_no_other_state() {
    // The other two hold only what `init` was given.
    let may_have_state = ["memo", "component", "whole"];
    for (module, code) in modules("policies/node-pools/src").into_iter().chain(modules("policies/sdk/src")) {
        let has_state =
            ["thread_local!", "static mut ", "OnceLock", "LazyLock", "Mutex"].iter().any(|it| code.contains(it));
        assert!(!has_state || may_have_state.contains(&module[0].as_str()), "{module:?}");
    }
}
