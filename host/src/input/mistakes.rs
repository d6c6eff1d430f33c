//! The files that people pass by mistake, each with the command that makes the right one.

use super::{Input, Unread};
use crate::tree::Node;

const MAKE_A_PLAN: &str = "run `terraform plan -out=tfplan`, then `terraform show -json tfplan > plan.json`";

/// Explains a file that could not be read as a plan or as manifests.
pub fn in_text(input: &Input, text: &str) -> Option<Unread> {
    let name = input.name();
    let has_line = |start: &str| text.lines().any(|line| line.starts_with(start));
    let message = if text.starts_with("PK\u{3}\u{4}") {
        format!("this is a binary plan file; convert it with `terraform show -json {} > plan.json`", shell_word(&name))
    } else if has_line("[command]") || has_line("::debug::") || has_line("::set-output ") {
        "the wrapper of hashicorp/setup-terraform put its own lines around the JSON; \
         set `terraform_wrapper: false`, or run `terraform-bin show -json tfplan > plan.json`"
            .into()
    } else if input.has_extension(&["tf", "tofu", "tfvars", "hcl"]) || name.ends_with(".tf.json") {
        format!("this is Terraform source, and poolguard checks plans; {MAKE_A_PLAN}")
    } else if text.contains("Terraform will perform") || text.contains("OpenTofu will perform") {
        format!("this is a plan as text; {MAKE_A_PLAN}")
    } else if !input.has_extension(&["json"]) && is_template(text) {
        let chart =
            input.path.ancestors().skip(1).find(|directory| input.is_file && directory.join("Chart.yaml").is_file());
        let chart = chart.map_or("CHART".into(), |chart| Input::path(chart).name());
        let command = format!("helm template {} | poolguard check -", shell_word(&chart));
        return Some(Unread::Skipped(format!("this is an unrendered template; for a Helm chart, run `{command}`")));
    } else {
        return None;
    };
    Some(Unread::Broken(message))
}

fn shell_word(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// Whether a template action stands outside comments.
fn is_template(text: &str) -> bool {
    !text.trim_start().starts_with("{\"")
        && text
            .lines()
            .any(|line| line.split('#').next().is_some_and(|code| code.contains("{{")) && line.contains("}}"))
}

/// Whether a document is a plan that reached the manifest reader, and so would go unmasked.
pub fn is_plan(document: &Node) -> bool {
    let has = |key| document.get(key).is_some();
    has("format_version") && (has("resource_changes") || has("planned_values"))
        || document.get("resource_changes").is_some_and(|changes| {
            changes
                .items()
                .iter()
                .any(|entry| entry.get("change").and_then(|change| change.get("after_sensitive")).is_some())
        })
}

/// Explains a document that is Terraform's, but no plan.
pub fn in_document(document: &Node) -> Option<String> {
    let has = |key| document.get(key).is_some();
    let what = if is_plan(document) {
        "this holds a plan, but not as Terraform wrote it: one JSON object with a `format_version`"
    } else if has("@level") && has("@module") {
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
