//! Guesses about text that is no manifest yet: whether it will be one that matters, and how to render it.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::inputs::reader::{File, Origin};
use crate::inputs::text::tree::{self, Node, Syntax};
use crate::inputs::text::{Span, Text, shell_word, values_of, waivers};
use crate::model::input::{Gap, Verdict, Wanted};
use crate::model::pattern::Pattern;
use crate::model::{NOT_CHECKED, files};

const TEMPLATES: [&str; 7] = ["tpl", "tmpl", "tftpl", "gotmpl", "j2", "jinja", "jinja2"];
const LANGUAGES: [&str; 4] = ["jsonnet", "libsonnet", "k", "cue"];
const WAY_OUT: &str = "or exclude, waive or baseline it if that is done elsewhere";

#[derive(Debug, thiserror::Error)]
pub enum Unrendered {
    #[error("this is an unrendered template; add `--render` or run `helm template {0} | poolguard check -`, {WAY_OUT}")]
    Chart(String),
    #[error("this is an unrendered template; render it and pipe that into `poolguard check -`, {WAY_OUT}")]
    Template,
    #[error("this is a Kustomize patch; add `--render` or run `kustomize build DIR | poolguard check -`, {WAY_OUT}")]
    Patch,
}

impl Unrendered {
    pub fn of(file: &File) -> Self {
        let chart = file.path.ancestors().skip(1).find(|directory| directory.join("Chart.yaml").is_file());
        match chart {
            Some(chart) if file.origin == Origin::Disk => Self::Chart(shell_word(&files::name(chart))),
            _ => Self::Template,
        }
    }

    pub fn verdict(self, text: &Text) -> Verdict {
        Verdict::NotChecked(Gap::Unrendered(self.into(), waivers::in_lines(text, NOT_CHECKED)))
    }
}

pub fn is_named_like_a_template(path: &Path) -> bool {
    files::has_extension(path, &TEMPLATES) || files::has_extension(path, &LANGUAGES)
}

/// Whether its name says so, or a template action stands outside comments, quotes and block scalars.
pub fn is_template(file: &File, text: &str) -> bool {
    if is_named_like_a_template(&file.path) {
        return true;
    }
    let is_json = file.has_extension(&["json"]);
    // The indentation of the key whose block scalar the lines belong to.
    let mut scalar_key = None;
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let indent = line.len() - line.trim_start().len();
        if scalar_key.is_some_and(|key| indent > key) {
            continue;
        }
        let unquoted: String = line.split(['"', '\'']).step_by(2).collect();
        let code = unquoted.split('#').next().unwrap_or_default().trim();
        scalar_key = code.trim_end_matches(['-', '+']).ends_with(['|', '>']).then_some(indent);
        if line.contains('}') && has_action(code, is_json) {
            return true;
        }
    }
    false
}

fn has_action(code: &str, is_json: bool) -> bool {
    if ["{{", "{%", "%{"].iter().any(|opening| code.contains(opening)) {
        return true;
    }
    // `key: ${NAME}` is valid YAML, so there it is not why the file does not parse.
    code.split_once("${").is_some_and(|(before, _)| is_json || before.is_empty() || before.contains(['[', '{']))
}

/// Whether the text names a type that a policy reads, or has one in a document that parses by itself.
pub fn may_hold_wanted_type(text: &Text, wanted: &Wanted) -> bool {
    names_wanted_type(text, wanted)
        || tree::split_yaml(text, 1).into_iter().any(|part| parses_to_wanted_type(text, part, wanted))
}

/// Whether its first line is one of a manifest, or a wanted object comes before its first fault.
pub fn opens_with_manifests(text: &Text, wanted: &Wanted) -> bool {
    let is_content =
        |line: &&str| !line.trim().is_empty() && !["#", "---", "{{"].iter().any(|start| line.starts_with(start));
    let first = text.lines().find(is_content).unwrap_or_default();
    first.starts_with("apiVersion:") || first.starts_with("kind:") || parses_to_wanted_type(text, 0..text.len(), wanted)
}

fn parses_to_wanted_type(text: &Text, part: Span, wanted: &Wanted) -> bool {
    let mut is_found = false;
    // The documents before a fault are still visited.
    tree::parse(text, Syntax::Yaml, part, |document| is_found |= holds_wanted_object(&document.root, wanted)).ok();
    is_found
}

fn holds_wanted_object(node: &Node, wanted: &Wanted) -> bool {
    let field = |key| node.get(key).and_then(Node::as_str);
    if let (Some(group), Some(kind)) = (field("apiVersion").and_then(group_of), field("kind"))
        && is_wanted(group, Some(kind), wanted)
    {
        return true;
    }
    node.get("items").unwrap_or(node).items().iter().any(|item| holds_wanted_object(item, wanted))
}

/// Whether the text has an `apiVersion` and a `kind` that a policy reads. A part that is missing, or
/// that a template fills in, could be anything.
pub fn names_wanted_type(text: &str, wanted: &Wanted) -> bool {
    // The two keys of one object are indented alike, and next to each other among such keys.
    let mut by_indent = FxHashMap::<usize, Vec<Part>>::default();
    for line in text.lines().filter(|line| !line.trim_start().starts_with(['#', '/'])) {
        let indent = line.len() - line.trim_start_matches([' ', '\t', '-']).len();
        let groups = values_of(line, "apiVersion").filter_map(|(at, value)| Some((at, Part::Group(group_of(value)?))));
        let kinds = values_of(line, "kind").map(|(at, value)| (at, Part::Kind(kind_of(value))));
        let mut parts: Vec<_> = groups.chain(kinds).collect();
        parts.sort_by_key(|(at, _)| *at);
        by_indent.entry(indent).or_default().extend(parts.into_iter().map(|(_, part)| part));
    }
    by_indent.iter().any(|(indent, parts)| match parts[..] {
        [Part::Group(group)] if *indent == 0 => !wanted.documents && is_wanted(group, None, wanted),
        [Part::Kind(kind)] if *indent == 0 => !wanted.documents && is_wanted(None, kind, wanted),
        _ => parts.windows(2).any(|pair| match *pair {
            [Part::Group(group), Part::Kind(kind)] | [Part::Kind(kind), Part::Group(group)] => {
                is_wanted(group, kind, wanted)
            }
            _ => false,
        }),
    })
}

/// `None` is one that is filled in later.
#[derive(Clone, Copy)]
enum Part<'a> {
    Group(Option<&'a str>),
    Kind(Option<&'a str>),
}

/// Nothing for the `apiVersion` of other tools, such as the dates of Azure's templates.
fn group_of(api_version: &str) -> Option<Option<&str>> {
    match api_version.split_once('/') {
        Some((group, _)) if !group.is_empty() => Some(Some(group)),
        _ if api_version == "v1" => Some(Some("")),
        _ if api_version.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit()) => None,
        _ => Some(None),
    }
}

fn kind_of(kind: &str) -> Option<&str> {
    let is_literal = kind.starts_with(|c: char| c.is_ascii_uppercase()) && kind.chars().all(char::is_alphanumeric);
    is_literal.then_some(kind)
}

pub fn is_wanted(group: Option<&str>, kind: Option<&str>, wanted: &Wanted) -> bool {
    match (group, kind) {
        _ if wanted.documents => true,
        (Some(""), Some(kind)) => wanted.includes(kind),
        (Some(group), Some(kind)) => wanted.includes(&format!("{group}/{kind}")),
        (Some(group), None) => {
            wanted.types.iter().any(|read| read.split_once('/').is_some_and(|(ours, _)| ours == group))
        }
        (None, Some(kind)) => {
            let mut kinds = wanted.types.iter().filter_map(|read| read.rsplit('/').next());
            kinds.any(|ours| ours == kind || ours.contains('*') && Pattern::new(ours).matches(kind))
        }
        (None, None) => false,
    }
}

#[cfg(test)]
mod tests;
