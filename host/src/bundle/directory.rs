//! Reads a policy directory.

use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::contents::{OPA_MANIFEST, is_part};
use super::{Files, MAX_BYTES, MAX_FILES};
use crate::inputs::text::disk;
use crate::model::Error;
use crate::model::files::{self, has_extension};

/// Leaves out hidden files, test cases and what builds leave behind.
fn is_visited(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_output = entry.path().join("CACHEDIR.TAG").exists() || name == "node_modules";
    let holds_cases = entry.depth() == 1 && name == "cases";
    entry.depth() == 0 || name == OPA_MANIFEST || !(name.starts_with('.') || is_output || holds_cases)
}

/// Links are followed, as Kubernetes mounts a ConfigMap's files through them.
pub fn walk(directory: &Path) -> impl Iterator<Item = Result<DirEntry, Error>> {
    let entries = WalkDir::new(directory).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visited);
    let files = entries.filter(|entry| entry.as_ref().map_or(true, |entry| entry.file_type().is_file()));
    files.map(|entry| entry.map_err(|error| Error::io(directory)(error.into())))
}

/// The JSON and YAML files that are no part of the bundle, though their author may take them for data.
pub fn left_out(directory: &Path) -> Vec<String> {
    let files = walk(directory).flatten().filter(|entry| has_extension(entry.path(), &["json", "yaml", "yml"]));
    let names = files.map(|entry| name_in(directory, &entry));
    names.filter(|name| !is_part(name) && !name.starts_with("package") && name != "tsconfig.json").collect()
}

fn name_in(directory: &Path, entry: &DirEntry) -> String {
    files::display(entry.path().strip_prefix(directory).unwrap_or(entry.path()))
}

pub fn read(directory: &Path) -> Result<Files, Error> {
    let (mut found, mut bytes_left) = (Files::new(), MAX_BYTES);
    for entry in walk(directory) {
        let entry = entry?;
        let name = name_in(directory, &entry);
        if is_part(&name) {
            let bytes = disk::read(entry.path(), MAX_BYTES).map_err(Error::io(entry.path()))?;
            let left = bytes_left.checked_sub(bytes.len() as u64).filter(|_| found.len() < MAX_FILES);
            let too_large = || format!("it passes the limit of {} MiB or {MAX_FILES} files", MAX_BYTES >> 20);
            bytes_left = left.ok_or_else(|| Error::bundle(files::display(directory), too_large()))?;
            found.insert(name, bytes);
        }
    }
    Ok(found)
}
