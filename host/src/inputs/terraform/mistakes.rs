//! The files that stand where a plan should, each with the command that makes the right one.

use std::path::Path;

use serde::de::IgnoredAny;

use crate::inputs::reader::{File, Origin};
use crate::inputs::text::raw_json::{self, JsonError};
use crate::inputs::text::{mentions, shell_word, span_of, values_of};
use crate::model::files;
use crate::model::input::Wanted;

const MAKE_A_PLAN: &str = "run `terraform plan -out=tfplan`, then `terraform show -json tfplan > plan.json`";

#[derive(Debug, thiserror::Error)]
pub enum Mistake {
    #[error("this is a binary plan file; convert it with `terraform show -json {0} > plan.json`")]
    Binary(String),
    #[error(
        "the wrapper of hashicorp/setup-terraform put its own lines around the JSON; \
         set `terraform_wrapper: false`, or run `terraform-bin show -json tfplan > plan.json`"
    )]
    ActionWrapper,
    #[error("this is Terraform source; name the directory of its root module, or {MAKE_A_PLAN}")]
    Source,
    #[error("this is a plan as text; {MAKE_A_PLAN}")]
    AsText,
    #[error("this is the log of `terraform plan -json`, not a plan; {MAKE_A_PLAN}")]
    Log,
    #[error("this is Terraform state, not a plan; {MAKE_A_PLAN}")]
    State,
    #[error("it holds a plan, but not as Terraform wrote it, alone in its file; {MAKE_A_PLAN}")]
    Wrapped { is_wanted: bool },
    #[error("more text follows the plan; keep each plan in a file of its own")]
    Several,
    #[error(transparent)]
    Damaged(JsonError),
    #[error("it is empty, as a failed `terraform show -json` leaves its file")]
    Empty,
    #[error("it is named like a plan, and is none; {MAKE_A_PLAN}")]
    Misnamed,
}

fn has_word(name: Option<&std::ffi::OsStr>, words: &[&str]) -> bool {
    let name = name.unwrap_or_default().to_string_lossy().to_lowercase();
    name.split(['.', '-', '_', ' ']).any(|word| words.contains(&word))
}

pub fn is_named_like_plan_json(path: &Path) -> bool {
    files::has_extension(path, &["json"]) && has_word(path.file_stem(), &["plan", "tfplan"])
}

/// Such as `tfplan`, `prod.tfplan`, `prod.plan` and `plan.out`.
pub fn is_named_like_a_saved_plan(path: &Path) -> bool {
    let is_bare = path.extension().is_none() || files::has_extension(path, &["out", "bin", "binary", "cache", "zip"]);
    files::has_extension(path, &["tfplan", "plan"]) || is_bare && has_word(path.file_stem(), &["plan", "tfplan"])
}

/// What a file that did not parse as a plan seems to be instead.
pub fn find(file: &File, text: &str, wanted: &Wanted) -> Option<Mistake> {
    let text = text.trim();
    let first_line = &text[..text.floor_char_boundary(1 << 10)];
    let is_encrypted = is_named_like_a_saved_plan(&file.path) && raw_json::field(text, "encrypted_data").is_some();
    if text.starts_with("PK\u{3}\u{4}") || is_encrypted {
        Some(Mistake::Binary(shell_word(&file.name())))
    } else if text.is_empty() {
        is_where_a_plan_would_be(file).then_some(Mistake::Empty)
    } else if mentions(first_line, "\"terraform.ui\"") || mentions(first_line, "\"tofu.ui\"") {
        Some(Mistake::Log)
    } else if is_state(text) {
        Some(Mistake::State)
    } else if has_plan_keys(text) {
        Some(why_no_plan(text, wanted))
    } else if file.has_extension(&["tf", "tofu", "tfvars", "hcl"]) || is_source_in_json(&file.path) {
        Some(Mistake::Source)
    } else if mentions(text, "Terraform will perform") || mentions(text, "OpenTofu will perform") {
        Some(Mistake::AsText)
    } else if is_named_like_plan_json(&file.path)
        || has_word(file.path.file_name(), &["tfplan"]) && is_named_like_a_saved_plan(&file.path)
    {
        // A policy that reads documents can be tested on a plan that is trimmed to its changes.
        let is_mock = wanted.documents && raw_json::field(text, "resource_changes").is_some();
        match serde_json::from_str::<IgnoredAny>(text) {
            Ok(_) if is_mock => None,
            Ok(_) => Some(Mistake::Misnamed),
            Err(error) => Some(Mistake::Damaged(error.into())),
        }
    } else {
        None
    }
}

pub fn is_source_in_json(path: &Path) -> bool {
    let name = path.to_string_lossy();
    [".tf.json", ".tofu.json", ".tfvars.json"].iter().any(|suffix| name.ends_with(suffix))
}

/// A `.tfstate` file, or what `terraform show -json` makes of one.
fn is_state(json: &str) -> bool {
    if is_state_file(json) {
        return true;
    }
    if !mentions(json, "\"format_version\"") {
        return false;
    }
    let keys: Vec<_> = raw_json::entries(json).filter_map(|(key, _)| raw_json::string(key)).collect();
    let has = |wanted| keys.iter().any(|key| key == wanted);
    has("format_version") && (has("values") || keys.len() == 1)
}

pub fn is_state_file(json: &str) -> bool {
    mentions(json, "\"lineage\"") && ["lineage", "serial"].iter().all(|key| raw_json::field(json, key).is_some())
}

fn has_plan_keys(text: &str) -> bool {
    let has = |key: &str| mentions(text, &format!("\"{key}\"")) || mentions(text, &format!("{key}:"));
    is_cut_off_early(text)
        || has("format_version") && ["terraform_version", "planned_values", "resource_changes"].into_iter().any(has)
        || has("after_sensitive") && has("resource_changes")
}

/// Whether it opens as a plan does, with its keys as written or sorted, and is no whole JSON.
fn is_cut_off_early(text: &str) -> bool {
    const OPENINGS: [&str; 4] = [
        r#"{"format_version":""#,
        r#"{"applyable":"#,
        r#"{"configuration":{"provider_config":"#,
        r#"{"configuration":{"root_module":"#,
    ];
    let opening: String = text.chars().take(100).filter(|c| !c.is_whitespace()).collect();
    let opens_so = |known: &&str| opening.starts_with(known) || opening.len() > 2 && known.starts_with(&opening);
    OPENINGS.iter().any(opens_so) && serde_json::from_str::<IgnoredAny>(text).is_err_and(|error| error.is_eof())
}

fn why_no_plan(text: &str, wanted: &Wanted) -> Mistake {
    let mut values = raw_json::values(text);
    if text.lines().any(|line| ["[command]", "::debug::", "::set-output "].iter().any(|start| line.starts_with(start)))
    {
        return Mistake::ActionWrapper;
    }
    match values.next() {
        Some(Ok(_)) if values.next().is_some() => Mistake::Several,
        Some(Ok(_)) => {
            Mistake::Wrapped { is_wanted: names_wanted_type(text, wanted) || mentions(text, "\"apiVersion\"") }
        }
        Some(Err(error)) if text.starts_with('{') => Mistake::Damaged(error),
        _ => Mistake::Wrapped { is_wanted: true },
    }
}

pub fn names_wanted_type(text: &str, wanted: &Wanted) -> bool {
    // An escape could spell any type.
    let has_escape = |kind: &str| text[span_of(text, kind).end..].starts_with("\\u");
    values_of(text, "type").any(|(_, kind)| wanted.includes(kind) || has_escape(kind))
}

/// An empty file has only its name and its neighbours to tell by.
fn is_where_a_plan_would_be(file: &File) -> bool {
    const PLAN_WORDS: [&str; 4] = ["plan", "plans", "tfplan", "tfplans"];
    if file.origin != Origin::Disk || !file.has_extension(&["json"]) && !is_named_like_a_saved_plan(&file.path) {
        return false;
    }
    // The shell makes the file of `poolguard check . > out.json` before the search starts.
    let is_own_output = same_file::Handle::stdout().ok() == same_file::Handle::from_path(&file.path).ok();
    if is_own_output || has_word(file.path.file_stem(), &["report", "result", "results", "findings", "poolguard"]) {
        return false;
    }
    let neighbours = std::fs::read_dir(files::directory_of(&file.path)).into_iter().flatten().flatten();
    let is_of_terraform = |path: &Path| {
        files::has_extension(path, &["tf", "tofu", "hcl"])
            || is_named_like_plan_json(path)
            || is_named_like_a_saved_plan(path)
    };
    file.path.iter().rev().take(3).any(|part| has_word(Some(part), &PLAN_WORDS))
        || neighbours.map(|neighbour| neighbour.path()).any(|path| is_of_terraform(&path))
}
