//! Reads `# METADATA` comments, and puts their values in the place of `rego.metadata.rule()` and `chain()`.

use std::ops::Range;

use regorus::Value;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use crate::builtins::yaml;
use crate::source::Source;
use crate::syntax::{Function, Kind, Module, Path, Place, Query, Result, Rule, Term, dotted};

const KEYS: [&str; 8] =
    ["authors", "custom", "description", "entrypoint", "organizations", "related_resources", "scope", "title"];

pub type Annotations = Map<String, Json>;

pub fn fill_in(sources: &[Source], modules: &mut [Module]) -> Result<()> {
    let is_asked = |source: &Source| source.text.contains("rego.metadata.");
    if !sources.iter().any(is_asked) {
        return Ok(());
    }
    let shared = shared_annotations(sources, modules)?;
    for (module, source) in modules.iter_mut().zip(sources).filter(|(_, source)| is_asked(source)) {
        for rule in &mut module.rules {
            let mut chain = chain(source, &module.package, rule, &shared)?;
            for (at, query) in rule.branches.iter_mut().enumerate() {
                // An `else` has no annotations of its own.
                if at == 1 {
                    chain[0] = json!({"path": chain[0]["path"]});
                }
                replace_in_query(query, &chain);
            }
        }
    }
    Ok(())
}

/// The annotations that say what a rule is about.
pub fn describing_rule(source: &Source, rule: &Rule) -> Option<Annotations> {
    of_rule(source, rule).into_iter().flatten().find(describes)
}

pub fn describing_package(source: &Source, module: &Module) -> Option<Annotations> {
    of_package(source, module).into_iter().flatten().find(describes)
}

fn describes(block: &Annotations) -> bool {
    block.contains_key("title") || block.contains_key("description")
}

fn of_package(source: &Source, module: &Module) -> Result<Vec<Annotations>> {
    blocks(source, &module.comments, module.place, "package")
}

/// The annotations above a rule, whatever their scope.
fn of_rule(source: &Source, rule: &Rule) -> Result<Vec<Annotations>> {
    blocks(source, &rule.comments, rule.place, "rule")
}

/// Those that hold for more than one rule, each with the path that it stands on.
fn shared_annotations(sources: &[Source], modules: &[Module]) -> Result<Vec<(Path, Annotations)>> {
    let mut shared = Vec::new();
    for (module, source) in modules.iter().zip(sources) {
        shared.extend(of_package(source, module)?.into_iter().map(|block| (module.package.clone(), block)));
        for rule in &module.rules {
            let of_document = of_rule(source, rule)?.into_iter().filter(|block| block["scope"] == "document");
            shared.extend(of_document.map(|block| ([&module.package[..], &rule.path].concat(), block)));
        }
    }
    Ok(shared)
}

/// The links of `rego.metadata.chain()`, from the rule outwards.
fn chain(source: &Source, package: &[Value], rule: &Rule, shared: &[(Path, Annotations)]) -> Result<Vec<Json>> {
    let path = [package, &rule.path].concat();
    let own = of_rule(source, rule)?.into_iter().rev().filter(|block| block["scope"] == "rule");
    let mut chain: Vec<_> = own.map(|block| json!({"path": path, "annotations": block})).collect();
    if chain.is_empty() {
        chain.push(json!({"path": path}));
    }
    let above = (1..=package.len()).rev().map(|length| ("subpackages", &package[..length]));
    for (scope, path) in [("document", &path[..]), ("package", package)].into_iter().chain(above) {
        let found = shared.iter().filter(|(at, block)| at == path && block["scope"] == scope);
        chain.extend(found.map(|(_, block)| json!({"path": path, "annotations": block})));
    }
    Ok(chain)
}

fn replace_in_query(query: &mut Query, chain: &[Json]) {
    for statement in &mut query.body {
        statement.with.iter_mut().for_each(|with| replace(&mut with.value, chain));
        replace(&mut statement.term, chain);
    }
    replace(&mut query.output, chain);
}

fn replace(term: &mut Term, chain: &[Json]) {
    term.parts.iter_mut().for_each(|part| replace(part, chain));
    if let Some(query) = term.query_mut() {
        replace_in_query(query, chain);
    }
    let Kind::Call(Function::Named(name)) = &term.kind else { return };
    let json = match dotted(name).as_str() {
        "rego.metadata.chain" => json!(chain),
        "rego.metadata.rule" => chain[0].get("annotations").cloned().unwrap_or(json!({})),
        _ => return,
    };
    let value = Term::constant(term.place, Value::deserialize(json).unwrap_or(Value::Undefined));
    match term.parts.len() {
        0 => *term = value,
        1 => *term = Term::new(term.place, Kind::Unify, vec![value, term.parts.remove(0)]),
        _ => {}
    }
}

fn blocks(source: &Source, comments: &Range<usize>, place: Place, scope: &str) -> Result<Vec<Annotations>> {
    let mut texts = Vec::new();
    let mut lines = source.text[comments.clone()].lines().map(|line| line.strip_prefix('#'));
    while lines.any(|comment| comment.is_some_and(|comment| comment.trim().starts_with("METADATA"))) {
        texts.push(lines.by_ref().map_while(|comment| comment).flat_map(|line| [line, "\n"]).collect::<String>());
    }
    let read = |text: &String| match yaml::metadata(text) {
        Some(Json::Object(block)) => Ok(as_opa_gives_it(block, scope)),
        _ => place.mistake("the METADATA above this is not a YAML object"),
    };
    texts.iter().map(read).collect()
}

fn as_opa_gives_it(mut block: Annotations, scope: &str) -> Annotations {
    let is_empty = |value: &Json| [json!(null), json!(""), json!(false), json!([]), json!({})].contains(value);
    block.retain(|key, value| KEYS.contains(&key.as_str()) && !is_empty(value));
    let scope = if block.contains_key("entrypoint") && scope == "rule" { "document" } else { scope };
    block.entry("scope").or_insert(scope.into());
    for (key, from_text) in [("authors", author as fn(&str) -> Json), ("related_resources", |url| json!({"ref": url}))]
    {
        for item in block.get_mut(key).and_then(Json::as_array_mut).into_iter().flatten() {
            if let Some(text) = item.as_str() {
                *item = from_text(text);
            }
        }
    }
    block
}

/// `Name <address>`, of which either may be missing.
fn author(text: &str) -> Json {
    match text.trim().strip_suffix('>').and_then(|text| text.rsplit_once('<')) {
        Some((name, email)) if name.trim().is_empty() => json!({"email": email}),
        Some((name, email)) => json!({"name": name.trim(), "email": email}),
        None => json!({"name": text.trim()}),
    }
}
