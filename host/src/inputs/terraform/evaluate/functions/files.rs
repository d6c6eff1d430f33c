//! Functions that read files. They see only the repository, since source may come from a stranger.

use std::path::PathBuf;

use walkdir::WalkDir;

use super::super::convert::set;
use super::super::types::Type;
use super::super::value::{BYTES_PER_WEIGHT, Value};
use super::super::{Failure, MAX_WEIGHT, Meaning, Name, Result, Site};
use super::patterns::compile;
use crate::inputs::terraform::source::Expr;
use crate::inputs::text::disk;
use crate::model::files;

/// A call to the file system costs about this many steps.
const STEPS_PER_FILE: usize = 100;

/// The real place of `path`, or `None` if nothing is there.
fn find(site: Site, path: &str) -> Result<Option<PathBuf>> {
    site.spend(STEPS_PER_FILE)?;
    let source = &site.evaluator.source;
    let path = source.directory().filter(|_| !path.starts_with('~')).ok_or(Failure::Unsure)?.join(path);
    let mut existing = path.ancestors().filter_map(|ancestor| Some((ancestor, ancestor.canonicalize().ok()?)));
    let (ancestor, real) = existing.next().ok_or(Failure::Unsure)?;
    let within = real.strip_prefix(source.repository().ok_or(Failure::Unsure)?).map_err(|_| Failure::Unsure)?;
    // A checkout keeps its access token there.
    if within.iter().any(|part| part.eq_ignore_ascii_case(".git")) {
        return Err(Failure::Unsure);
    }
    Ok((ancestor == path).then_some(real))
}

pub fn read(site: Site, path: &Value) -> Result<String> {
    let path = find(site, &path.text()?)?.ok_or(Failure::Invalid)?;
    if !path.is_file() {
        return Err(Failure::Unsure);
    }
    let bytes = disk::read(&path, (MAX_WEIGHT * BYTES_PER_WEIGHT) as u64).map_err(|_| Failure::Unsure)?;
    site.spend(bytes.len() / BYTES_PER_WEIGHT)?;
    String::from_utf8(bytes).map_err(|_| Failure::Invalid)
}

pub fn fileexists(site: Site, arguments: &[Value]) -> Result<Value> {
    match find(site, &arguments[0].text()?)? {
        Some(path) if !path.is_file() => Err(Failure::Unsure),
        found => Ok(found.is_some().into()),
    }
}

pub fn fileset(site: Site, arguments: &[Value]) -> Result<Value> {
    let (base, pattern) = (arguments[0].text()?, arguments[1].text()?);
    let pattern = pattern.trim_start_matches("./");
    // The search starts below the folders that the pattern spells out.
    let fixed = pattern.find(['*', '?', '{', '[']).unwrap_or(pattern.len());
    let (folders, pattern) = pattern.split_at(pattern[..fixed].rfind('/').map_or(0, |at| at + 1));
    if folders.starts_with('/') || folders.contains("./") || folders.contains("//") {
        return Err(Failure::Unsure);
    }
    let matcher = compile(site, &as_regex(pattern)?, "")?;
    let depth = if pattern.contains("**") { usize::MAX } else { 1 + pattern.matches('/').count() };
    let mut found = Vec::new();
    if let Some(start) = find(site, &format!("{}/{folders}", if base.is_empty() { "." } else { &base }))? {
        for entry in WalkDir::new(&start)
            .min_depth(1)
            .max_depth(depth)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != ".git")
        {
            site.spend(STEPS_PER_FILE)?;
            let entry =
                entry.ok().filter(|entry| !entry.path_is_symlink() || entry.path().is_file()).ok_or(Failure::Unsure)?;
            let name = files::relative(entry.path(), &start);
            if !entry.file_type().is_dir() && matcher.is_match(&name) {
                found.push(format!("{folders}{name}").into());
            }
        }
    }
    set(Type::String, found)
}

fn as_regex(glob: &str) -> Result<String> {
    let (mut regex, mut rest, mut open) = (String::from("^"), glob, 0);
    while let Some(c) = rest.chars().next() {
        let starts_part = rest.len() == glob.len() || glob[..glob.len() - rest.len()].ends_with('/');
        let (length, part) = match c {
            '*' if starts_part && rest.starts_with("**/") => (3, "(?:.*/)?".into()),
            '*' if starts_part && rest == "**" => (2, ".*".into()),
            '*' => (1, "[^/]*".into()),
            '?' => (1, "[^/]".into()),
            '{' => (1, "(?:".into()),
            ',' if open > 0 => (1, "|".into()),
            '}' if open > 0 => (1, ")".into()),
            '[' | '\\' => return Err(Failure::Unsure),
            _ => (c.len_utf8(), regex_lite::escape(&c.to_string())),
        };
        open += i32::from(c == '{') - i32::from(c == '}');
        regex += &part;
        rest = &rest[length..];
    }
    Ok(regex + "$")
}

pub fn templatefile(site: Site, arguments: &[Value]) -> Result<Value> {
    let text = read(site, &arguments[0])?;
    site.spend(text.len())?;
    let template = Expr::parse_template(&text).ok_or(Failure::Unsure)?;
    let names = Name { meaning: Meaning::All(arguments[1].entries().map_err(|_| Failure::Unsure)?), outer: None };
    Site { names: Some(&names), is_template_file: true, ..site }.evaluate(&template)
}
