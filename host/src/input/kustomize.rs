//! Kustomize's patches look like manifests, but say only part of what an object will be.

use std::path::{Path, PathBuf};

use crate::files;
use crate::text::Text;
use crate::tree::{self, Node};

pub const NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The files that the kustomization in `directory` applies as patches. One that cannot be read names none.
pub fn patches(directory: &Path) -> Vec<PathBuf> {
    let file = NAMES.iter().map(|name| directory.join(name)).find(|file| file.is_file());
    let Some(text) = file.and_then(|file| Text::read(&file).ok()) else { return Vec::new() };
    let Ok(root) = tree::parse_one(&text, false, 0..text.len()) else { return Vec::new() };
    let entries =
        ["patches", "patchesStrategicMerge"].into_iter().filter_map(|key| root.get(key)).flat_map(Node::items);
    let paths = entries.filter_map(|entry| entry.get("path").unwrap_or(entry).as_str());
    paths.map(|path| files::tidy(&directory.join(path))).collect()
}
