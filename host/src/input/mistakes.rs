//! The files that people pass by mistake, each with the command that makes the right one.

use super::{Input, Unread};
use crate::tree::Node;

const MAKE_A_PLAN: &str = "run `terraform plan -out=tfplan`, then `terraform show -json tfplan > plan.json`";

/// Explains a file that could not be read as a plan or as manifests.
pub fn in_text(input: &Input, text: &str) -> Option<Unread> {
    let name = input.name();
    let has_line = |start: &str| text.lines().any(|line| line.starts_with(start));
    let message = if text.starts_with("PK\u{3}\u{4}") {
        let command = format!("terraform show -json {} > plan.json", shell_word(&name));
        let why = format!("this is a binary plan file; convert it with `{command}`");
        // `tfplan` often lies beside its JSON, but a `.json` like this is a step that went wrong.
        return Some(if input.has_extension(&["json"]) { Unread::Broken(why) } else { Unread::Skipped(why) });
    } else if has_line("[command]") || has_line("::debug::") || has_line("::set-output ") {
        "the wrapper of hashicorp/setup-terraform put its own lines around the JSON; \
         set `terraform_wrapper: false`, or run `terraform-bin show -json tfplan > plan.json`"
            .into()
    } else if input.has_extension(&["tf", "tofu", "tfvars", "hcl"]) || name.ends_with(".tf.json") {
        format!("this is Terraform source, and poolguard checks plans; {MAKE_A_PLAN}")
    } else if text.contains("Terraform will perform") || text.contains("OpenTofu will perform") {
        format!("this is a plan as text; {MAKE_A_PLAN}")
    } else if is_template(text, input.has_extension(&["json"])) || text.contains("{{") && chart(input).is_some() {
        return Some(unrendered(input));
    } else {
        return None;
    };
    Some(Unread::Broken(message))
}

/// A chart's template may be valid YAML, and still says nothing certain.
pub fn in_chart(input: &Input, text: &str) -> Option<Unread> {
    let is_template =
        input.path.iter().any(|part| part == "templates") && text.contains("{{") && chart(input).is_some();
    is_template.then(|| unrendered(input))
}

fn unrendered(input: &Input) -> Unread {
    let command = format!("helm template {} | poolguard check -", shell_word(&chart(input).unwrap_or("CHART".into())));
    Unread::Skipped(format!("this is an unrendered template; for a Helm chart, run `{command}`"))
}

fn chart(input: &Input) -> Option<String> {
    let mut directories = input.path.ancestors().skip(1).filter(|_| input.is_file);
    directories.find(|directory| directory.join("Chart.yaml").is_file()).map(|chart| Input::path(chart).name())
}

fn shell_word(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// Whether a template action stands outside comments, quotes and block scalars.
fn is_template(text: &str, is_json: bool) -> bool {
    let openings = if is_json { &["${", "%{"][..] } else { &["${", "%{", "{{", "{%"] };
    let mut scalar_parent = None;
    text.lines().any(|line| {
        let unquoted: String = line.split(['"', '\'']).step_by(2).collect();
        let (code, indent) = (unquoted.split('#').next().unwrap_or_default(), line.len() - line.trim_start().len());
        if line.trim().is_empty() || scalar_parent.is_some_and(|parent| indent > parent) {
            return false;
        }
        scalar_parent = code.trim_end().trim_end_matches(['-', '+']).ends_with(['|', '>']).then_some(indent);
        // `${NAME}` is valid in a YAML block, so there it is not why the file does not parse.
        let is_plain = |opening: &str| {
            opening == "${"
                && !is_json
                && !code.split("${").next().unwrap_or_default().contains(['[', '{'])
                && !code.trim_start().starts_with("${")
        };
        openings.iter().any(|opening| code.contains(opening) && !is_plain(opening)) && line.contains('}')
    })
}

/// Whether a document is or holds a plan that reached the manifest reader, and so would go unmasked.
fn holds_plan(document: &Node) -> bool {
    is_plan(document)
        || document.items().iter().chain(document.entries().iter().map(|entry| &entry.value)).any(holds_plan)
}

fn is_plan(document: &Node) -> bool {
    let has = |key| document.get(key).is_some();
    has("format_version") && (has("resource_changes") || has("planned_values"))
        || document.get("resource_changes").is_some_and(|changes| {
            changes
                .items()
                .iter()
                .any(|entry| entry.get("change").and_then(|change| change.get("after_sensitive")).is_some())
        })
}

/// What is wrong with a document that is no manifest, if it was meant to be checked.
pub fn in_stray(document: &Node) -> Option<String> {
    let has = |key| document.get(key).is_some();
    let has_group = document.get("apiVersion").and_then(Node::as_str).is_some_and(|api| api.contains('/'));
    if holds_plan(document) {
        return Some(format!("holds a plan, but not as Terraform wrote it, alone in its file; {MAKE_A_PLAN}"));
    }
    let is_manifest = (has_group || has("kind")) && has("metadata") && has("spec");
    is_manifest.then(|| format!("has no `{}`, so it was not checked", if has_group { "kind" } else { "apiVersion" }))
}

/// Of two objects that run together, only the second would be seen.
pub fn in_object(object: &Node) -> Option<String> {
    let is_repeated =
        |key: &&str| object.entries().iter().filter(|entry| entry.key == *key && !entry.value.is_shared).count() > 1;
    ["kind", "spec"].into_iter().find(is_repeated).map(|key| format!("has `{key}` twice; is a `---` missing?"))
}

/// Explains a document that is Terraform's, but no plan.
pub fn in_document(document: &Node) -> Option<String> {
    let has = |key| document.get(key).is_some();
    let what = if has("@level") && has("@module") {
        "this is the log of `terraform plan -json`, not a plan"
    } else if has("lineage") && has("serial")
        || has("format_version") && (has("values") || document.entries().len() == 1)
    {
        "this is Terraform state, not a plan"
    } else {
        return None;
    };
    Some(format!("{what}; {MAKE_A_PLAN}"))
}
