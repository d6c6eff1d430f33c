//! From what Kustomize built back to the objects and patches that it was made from, by their kinds and names.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::super::documents::{Documents, Object, Purpose};
use super::super::manifests::Manifests;
use super::super::{fix, syntax_of};
use super::{Package, Sources, start_of};
use crate::inputs::reader::File;
use crate::inputs::text::Text;
use crate::inputs::text::attribute;
use crate::model::input::{Parsed, Place, Spot, Subject, View, Wanted};
use crate::model::waiver::Comment;

/// An object by the position of its file, and its id there.
type At = (usize, u32);

pub struct Layers {
    kustomization: PathBuf,
    /// The patches, last first, and then the files of whole objects.
    files: Vec<Manifests>,
    /// For each rendered object, its patches and then the object that they patch.
    origins: Vec<Vec<At>>,
}

fn name(object: &Object) -> &str {
    object.address.rsplit('/').next().unwrap_or_default()
}

impl Layers {
    pub fn of(package: &Package, rendered: &Manifests, like: &File, wanted: &Wanted) -> Self {
        let read = |path: &PathBuf| {
            let (file, text) = (File { path: path.clone(), ..like.clone() }, Arc::new(Text::read(path).ok()?));
            let documents = Documents::read(&text, syntax_of(&file, &text), wanted, Purpose::Manifests).ok()?;
            Some(Manifests::new(&file, &text, documents, None, &fix::Offers::default()))
        };
        let mut files: Vec<_> = package.patches.iter().filter_map(read).collect();
        let first_whole = files.len();
        files.extend(package.resources.iter().filter_map(read));
        let mut by_name = FxHashMap::<(&str, &str), Vec<At>>::default();
        for (at, file) in files.iter().enumerate() {
            for (id, object) in (0..).zip(&file.objects) {
                by_name.entry((&object.kind, name(object))).or_default().push((at, id));
            }
        }
        let origins_of = |object: &Object| {
            let is_whole = |(file, _): &At| *file >= first_whole;
            let mut namesakes = earlier_names(name(object)).filter_map(|name| by_name.get(&(&object.kind, name)));
            let mut found = namesakes.find(|found| found.iter().any(is_whole)).cloned().unwrap_or_default();
            if found.iter().filter(|at| is_whole(at)).count() > 1 {
                found.retain(|(file, id)| files[*file].objects[*id as usize].address == object.address);
            }
            if found.iter().filter(|at| is_whole(at)).count() == 1 { found } else { Vec::new() }
        };
        let origins = rendered.objects.iter().map(origins_of).collect();
        Self { kustomization: package.file.clone(), files, origins }
    }

    /// The origin that has the last word on `spot`, unless the kustomization itself has.
    fn author(&self, rendered: &Manifests, id: u32, spot: &Spot) -> Option<At> {
        let path = attribute::parse(spot.path);
        let value = |file: &Manifests, id| {
            let object: Value = serde_json::from_str(&file.resource(id, View::Unmasked).ok()?.after).ok()?;
            attribute::get(&object, &path).cloned()
        };
        let origins = &self.origins[id as usize];
        let Some(result) = value(rendered, id).filter(|_| !path.is_empty()) else { return origins.last().copied() };
        let (origin, written) = origins.iter().find_map(|at| Some((*at, value(&self.files[at.0], at.1)?)))?;
        (written == result || result.is_object() || result.is_array()).then_some(origin)
    }
}

/// `name`, and then what it may have been before it got a prefix or a suffix, longest first.
fn earlier_names(name: &str) -> impl Iterator<Item = &str> {
    // No object's name is longer.
    let shortest = if name.len() > 253 { name.len() } else { 1 };
    let is_edge = move |at: usize| {
        let bytes = name.as_bytes();
        at == 0 || at == bytes.len() || !bytes[at].is_ascii_alphanumeric() || !bytes[at - 1].is_ascii_alphanumeric()
    };
    (shortest..=name.len()).rev().flat_map(move |length| {
        let starts = (0..=name.len() - length).filter(move |start| is_edge(*start) && is_edge(start + length));
        starts.filter_map(move |start| name.get(start..start + length))
    })
}

impl Sources for Layers {
    fn relocate(&self, rendered: &Manifests, spots: &[Spot], places: &mut [Place]) {
        // For each file: the position of a spot, whether this file wrote its value, and the spot in this file.
        let mut asked: Vec<Vec<(usize, bool, Spot)>> = vec![Vec::new(); self.files.len()];
        for (position, spot) in spots.iter().enumerate() {
            places[position].location = Some(start_of(&self.kustomization));
            let Some(id) = spot.subject.resource else { continue };
            let author = self.author(rendered, id, spot);
            for origin in &self.origins[id as usize] {
                let subject = Subject { resource: Some(origin.1), document: None };
                asked[origin.0].push((position, author == Some(*origin), Spot { subject, ..*spot }));
            }
        }
        for (file, asked) in self.files.iter().zip(asked) {
            let found = file.locate(&asked.iter().map(|(.., spot)| *spot).collect::<Vec<_>>());
            for ((position, is_author, _), found) in asked.into_iter().zip(found) {
                // An annotation is in the output too, and the report should name the one that can be edited.
                places[position].comments.splice(..0, found.comments);
                if is_author && found.location.is_some() {
                    places[position].location = found.location;
                }
            }
        }
    }

    fn comments(&self) -> Vec<Arc<Comment>> {
        self.files.iter().flat_map(|file| file.remarks(&[]).comments).collect()
    }

    fn applied(&self) -> Vec<PathBuf> {
        let used: FxHashSet<_> = self.origins.iter().flatten().collect();
        let is_applied =
            |(at, file): &(usize, &Manifests)| (0..).zip(&file.objects).all(|(id, _)| used.contains(&(*at, id)));
        self.files.iter().enumerate().filter(is_applied).map(|(_, file)| file.text.path.clone()).collect()
    }
}
