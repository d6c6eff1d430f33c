//! Kustomize's patches look like manifests, but say only part of what an object will be.

use std::path::{Path, PathBuf};

use crate::files;
use crate::text::Text;
use crate::tree::{self, Node};

pub fn is_kustomization(file: &Path) -> bool {
    ["kustomization.yaml", "kustomization.yml", "Kustomization"].iter().any(|name| file.ends_with(name))
}

/// The files that a kustomization applies as patches. One that cannot be read names none.
pub fn patches(kustomization: &Path) -> Vec<PathBuf> {
    let Ok(text) = Text::read(kustomization) else { return Vec::new() };
    let Ok(root) = tree::parse_one(&text, false, 0..text.len()) else { return Vec::new() };
    let entries =
        ["patches", "patchesStrategicMerge"].into_iter().filter_map(|key| root.get(key)).flat_map(Node::items);
    let paths = entries.filter_map(|entry| entry.get("path").unwrap_or(entry).as_str());
    paths.map(|path| files::tidy(&files::directory_of(kustomization).join(path))).collect()
}
