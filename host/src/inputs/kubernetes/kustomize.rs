//! Kustomize's patches look like manifests, but say only part of what an object will be.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::unparsed;
use crate::inputs::reader::{Asked, File, Origin};
use crate::inputs::text::Text;
use crate::inputs::text::tree::{self, Node, Syntax};
use crate::model::files;
use crate::model::input::Wanted;

const NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub fn is_kustomization(path: &Path) -> bool {
    NAMES.iter().any(|name| path.ends_with(name))
}

pub fn file_in(directory: &Path) -> Option<PathBuf> {
    NAMES.iter().map(|name| directory.join(name)).find(|file| file.is_file())
}

pub fn patch_files<'a>(kustomization: &'a Node<'a>, directory: &'a Path) -> impl Iterator<Item = PathBuf> {
    let paths = patches(kustomization).filter_map(|patch| patch.get("path").unwrap_or(patch).as_str());
    paths.map(|path| files::tidy(&directory.join(path)))
}

fn patches<'a>(kustomization: &'a Node<'a>) -> impl Iterator<Item = &'a Node<'a>> {
    let lists = ["patches", "patchesStrategicMerge", "patchesJson6902"].into_iter();
    lists.filter_map(|key| kustomization.get(key)).flat_map(Node::items)
}

/// The files that are patches of a kustomization among `files`, or of one in a file's directory or the one above.
pub fn patches_near(files: &[&File]) -> FxHashSet<PathBuf> {
    let found = files.iter().filter(|file| file.origin == Origin::Disk && file.asked != Asked::ByName);
    let directories: FxHashSet<_> = found.flat_map(|file| file.path.ancestors().skip(1).take(2)).collect();
    let mut all = FxHashSet::default();
    for directory in directories {
        let Some(file) = file_in(directory) else { continue };
        let Ok(text) = Text::read(&file) else { continue };
        let Ok(root) = tree::parse_one(&text, Syntax::Yaml, 0..text.len()) else { continue };
        all.extend(patch_files(&root, directory));
    }
    all
}

/// Whether this is a kustomization that itself patches, or aims a patch at, a type that a policy reads.
pub fn patches_wanted_type(text: &Text, wanted: &Wanted) -> bool {
    if !is_kustomization(&text.path) {
        return false;
    }
    let Ok(root) = tree::parse_one(text, Syntax::Yaml, 0..text.len()) else { return false };
    patches(&root).any(|patch| {
        let target = |key| patch.get("target")?.get(key)?.as_str();
        let inline = patch.get("patch").unwrap_or(patch).as_str().unwrap_or_default();
        let is_wanted = |kind| unparsed::is_wanted(target("group"), kind, wanted);
        let aims_at_wanted_type = match target("kind") {
            // It is a regular expression, such as `(Deployment|StatefulSet)`.
            Some(kinds) => kinds.split(['|', '(', ')', '^', '$']).any(|kind| is_wanted(Some(kind))),
            None => patch.get("target").is_some() && is_wanted(None),
        };
        aims_at_wanted_type || unparsed::names_wanted_type(inline, wanted)
    })
}
