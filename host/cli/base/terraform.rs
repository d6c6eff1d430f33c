//! What the earlier version of Terraform source needs beside itself: the files that it reads, and installed modules.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use hcl_edit::structure::Block;
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::tree::{is_below, mirror};
use crate::options::terraform_data_dir;

/// `templatefile(` ends like the first.
const FILE_FUNCTIONS: [&str; 4] = ["file(", "fileset(", "fileexists(", "filebase64("];

pub fn is_source(path: &Path) -> bool {
    let name = path.file_name().and_then(OsStr::to_str).unwrap_or_default();
    let name = name.strip_suffix(".json").unwrap_or(name);
    [".tf", ".tofu", ".tfvars"].iter().any(|ending| name.ends_with(ending))
}

/// The words that source could make a path of. Only evaluating it would tell which paths it does make.
#[derive(Default)]
pub struct Mentions {
    words: HashSet<String>,
    directories: HashSet<PathBuf>,
    at_or_above: HashSet<PathBuf>,
}

impl Mentions {
    /// `None` if no source reads a file.
    pub fn of(root: &Path, sources: &[PathBuf]) -> Option<Self> {
        let (mut mentions, mut reads_files) = (Self::default(), false);
        for source in sources {
            let bytes = fs::read(root.join(source)).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            reads_files |= FILE_FUNCTIONS.iter().any(|function| text.contains(function));
            let quoted = text.lines().filter_map(|line| Some(line.split_once('"')?.1));
            let words = quoted.flat_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && !"._-*".contains(c)));
            mentions.words.extend(words.map(String::from));
            mentions.directories.extend(source.parent().map(PathBuf::from));
            mentions.at_or_above.extend(source.ancestors().skip(1).map(PathBuf::from));
        }
        reads_files.then_some(mentions)
    }

    pub fn names(&self, file: &Path) -> bool {
        file.file_name().is_some_and(|name| self.words.contains(&*name.to_string_lossy()))
    }

    pub fn may_lead_to(&self, file: &Path) -> bool {
        let has = |word: &str| self.words.contains(word);
        let extension = file.extension().unwrap_or_default().to_string_lossy();
        let is_matched = || has("**") || has(&format!("*.{extension}")) || has(&format!(".{extension}"));
        file.parent().is_some_and(|directory| self.at_or_above.contains(directory))
            || file.iter().any(|part| has(&part.to_string_lossy()))
            || is_below(file, &self.directories) && is_matched()
    }
}

/// Gives the `earlier` root module the downloaded modules of the `current` one, where both call them alike.
pub fn lend_modules(current: &Path, earlier: &Path) -> Result<()> {
    let installed = terraform_data_dir().unwrap_or(".terraform".into()).join("modules");
    let list = installed.join("modules.json");
    if installed.is_absolute() || installed.starts_with("..") || earlier.join(&list).exists() {
        return Ok(());
    }
    // The check of the current version reports a list that is broken.
    let Some(listed) = fs::read(current.join(&list)).ok().and_then(|it| serde_json::from_slice::<Value>(&it).ok())
    else {
        return Ok(());
    };
    let modules = listed["Modules"].as_array().into_iter().flatten();
    // A caller's key sorts before those of its calls.
    let modules: BTreeMap<_, _> = modules.filter_map(|module| Some((module["Key"].as_str()?, module))).collect();
    let (mut lent, mut directories) = (Vec::new(), BTreeMap::from([("", Path::new("."))]));
    for (key, module) in modules.into_iter().filter(|(key, _)| !key.is_empty()) {
        let (caller, name) = key.rsplit_once('.').unwrap_or(("", key));
        let Some(caller) = directories.get(caller) else { continue };
        if !caller.starts_with(&installed) && call(&current.join(caller), name) != call(&earlier.join(caller), name) {
            continue;
        }
        let directory = Path::new(module["Dir"].as_str().unwrap_or_default());
        if directory.starts_with(installed.join(key)) && !key.contains(['/', '\\']) {
            mirror_directory(&current.join(&installed).join(key), &earlier.join(&installed).join(key))?;
        }
        directories.insert(key, directory);
        lent.push(module);
    }
    fs::create_dir_all(earlier.join(&installed))?;
    Ok(fs::write(earlier.join(list), json!({"Modules": lent}).to_string())?)
}

fn mirror_directory(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).into_iter().filter_entry(|entry| entry.file_name() != ".git").flatten() {
        if entry.path().is_file() {
            mirror(entry.path(), &to.join(entry.path().strip_prefix(from)?))?;
        }
    }
    Ok(())
}

/// The `source` and `version` of each block in `directory` that calls the module `name`.
fn call(directory: &Path, name: &str) -> Vec<[Option<String>; 2]> {
    let mut calls = Vec::new();
    for file in fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if !is_source(&file) || !file.is_file() {
            continue;
        }
        let Some(text) = fs::read_to_string(file).ok().filter(|text| text.contains(name)) else { continue };
        if let Ok(document) = serde_json::from_str::<Value>(&text) {
            let block = document["module"].get(name);
            calls.extend(block.map(|block| ["source", "version"].map(|key| block[key].as_str().map(String::from))));
        } else if let Ok(body) = hcl_edit::parser::parse_body(&text) {
            let text_at = |block: &Block, key| Some(block.body.get_attribute(key)?.value.as_str()?.to_owned());
            let blocks = body.get_blocks("module").filter(|block| block.has_exact_labels(&[name]));
            calls.extend(blocks.map(|block| ["source", "version"].map(|key| text_at(block, key))));
        }
    }
    calls.sort();
    calls
}
