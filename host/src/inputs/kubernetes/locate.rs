//! Places in YAML and JSON documents, and the waiver comments that stand on them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::documents::Site;
use super::manifests::Manifests;
use super::mask::SECRET_KEYS;
use crate::inputs::reader::Origin;
use crate::inputs::text::attribute::{self, Step};
use crate::inputs::text::place::{comments_in, location};
use crate::inputs::text::tree::{self, Kind, Node, Paths, Syntax, SyntaxError};
use crate::inputs::text::{Span, line_end, line_start};
use crate::model::Location;
use crate::model::input::{Place, Spot};
use crate::model::waiver::Comment;

pub fn places(file: &Manifests, spots: &[Spot]) -> Vec<Place> {
    let mut places: Vec<_> = spots.iter().map(|_| Place::default()).collect();
    let mut sites: Vec<_> =
        spots.iter().enumerate().filter_map(|(at, spot)| Some((at, site_of(file, spot)?))).collect();
    sites.sort_by_key(|(_, site)| site.document.start);
    // Each document is parsed once, and only one tree is held at a time.
    for group in sites.chunk_by(|a, b| a.1.document == b.1.document) {
        let paths = group.iter().map(|(at, _)| spots[*at].path);
        let Ok(root) = tree_for(file, group[0].1.document.clone(), paths) else { continue };
        let mut scopes = Scopes { file, outside_lists: FxHashMap::default() };
        for (at, site) in group {
            let (spot, path) = (&spots[*at], attribute::parse(spots[*at].path));
            let Some(object) = root.at(&site.path) else { continue };
            let mut comments = scopes.comments_on(object, site, &path, spot.is_part);
            if let Some(id) = spot.subject.resource {
                comments.extend_from_slice(&file.objects[id as usize].waivers);
            }
            let is_editable = file.origin == Origin::Disk;
            places[*at] = Place { location: Some(deepest_written(file, object, &path)), is_editable, comments };
        }
    }
    places
}

/// A tree of the document that has at least what is on `paths`.
fn tree_for<'a, 'p>(
    file: &'a Manifests,
    document: Span,
    paths: impl Iterator<Item = &'p str>,
) -> Result<Node<'a>, SyntaxError> {
    if file.syntax == Syntax::Yaml {
        return tree::parse_one(&file.text, file.syntax, document);
    }
    let mut needed = Paths::default();
    for path in paths {
        needed.add(&attribute::parse(path));
    }
    tree::outline_json(&file.text, &file.text[document], &needed)
}

pub fn site_of<'a>(file: &'a Manifests, spot: &Spot) -> Option<&'a Site> {
    match spot.subject.document {
        Some(id) => Some(&file.documents[id as usize].site),
        None => Some(&file.objects[spot.subject.resource? as usize].site),
    }
}

fn deepest_written(file: &Manifests, object: &Node, path: &[Step]) -> Location {
    let (mut node, mut entry) = (object, object.entry("kind"));
    for step in path {
        let Some(child) = node.child(step) else { break };
        entry = node.entry(&step.as_key()).or(child.entries().first());
        node = child;
    }
    let Some(entry) = entry else { return location(&file.text, node.written().start, []) };
    let is_secret = path.iter().any(|step| SECRET_KEYS.contains(&step.as_key().as_ref()))
        || SECRET_KEYS.contains(&entry.key.as_ref())
        || entry.value.as_str().is_some_and(|value| file.secrets.is_in(value));
    let key = entry.key_span.clone();
    if is_secret || !entry.value.is_scalar() {
        return location(&file.text, key.start, [key]);
    }
    let with_value = key.start..entry.value.written().end.max(key.end);
    location(&file.text, key.start, [with_value, key])
}

/// Works out which comments cover a finding. One that is in an object covers all of it, except
/// that one on a list's item covers no finding in another item.
struct Scopes<'a> {
    file: &'a Manifests,
    /// By where an object or an item starts, its comments that are on no item of a list within it.
    outside_lists: FxHashMap<usize, Vec<Arc<Comment>>>,
}

impl Scopes<'_> {
    fn comments_on(&mut self, object: &Node, site: &Site, path: &[Step], mut is_part: bool) -> Vec<Arc<Comment>> {
        let (text, mut comments) = (&self.file.text, Vec::new());
        if self.file.comments.is_empty() {
            return comments;
        }
        let mut extent = extent_of(text, object);
        if site.path.is_empty() {
            extent.start = site.document.start;
        }
        let (mut scope, mut node) = (object, object);
        for step in path {
            let Some(child) = node.child(step) else { break };
            // A list of one may be just how a block is written, unless the finding is on one part of its object.
            if node.items().len() > 1 || is_part && !node.items().is_empty() {
                comments.extend_from_slice(self.outside_lists(scope, extent));
                (scope, extent, is_part) = (child, extent_of(text, child), false);
            }
            node = child;
        }
        comments.extend_from_slice(comments_in(&self.file.comments, extent));
        comments
    }

    fn outside_lists(&mut self, scope: &Node, extent: Span) -> &[Arc<Comment>] {
        let file = self.file;
        self.outside_lists.entry(extent.start).or_insert_with(|| {
            let mut items = Vec::new();
            collect_items(&file.text, scope, &mut items);
            items.sort_by_key(|item| item.start);
            let is_on_item = |comment: &Comment| {
                let before = &items[..items.partition_point(|item| item.start <= comment.offset)];
                before.last().is_some_and(|item| item.contains(&comment.offset))
            };
            comments_in(&file.comments, extent).iter().filter(|comment| !is_on_item(comment)).cloned().collect()
        })
    }
}

/// The extents of the items of the outermost lists in `node`.
fn collect_items(text: &str, node: &Node, extents: &mut Vec<Span>) {
    match &node.kind {
        _ if node.alias.is_some() => {}
        Kind::List(items) => extents.extend(items.iter().map(|item| extent_of(text, item))),
        Kind::Map(entries) => entries.iter().for_each(|entry| collect_items(text, &entry.value, extents)),
        _ => {}
    }
}

/// The lines of an object or an item, with the comment lines that belong to it: those right above
/// it that are indented no deeper than it is, and those right below it that are.
fn extent_of(text: &str, node: &Node) -> Span {
    let written = node.written();
    let indent_of = |line: &str| line.len() - line.trim_start().len();
    let is_comment = |line: &str| line.trim_start().starts_with('#');
    let mut start = line_start(text, written.start);
    let own = indent_of(&text[start..line_end(text, written.start)]);
    while start > 0 {
        let above = &text[line_start(text, start - 1)..start];
        if !is_comment(above) || indent_of(above) > own {
            break;
        }
        start -= above.len();
    }
    let mut end = line_end(text, text[..written.end].trim_end().len().max(written.start));
    let mut below = text[end..].split_inclusive('\n');
    end += below.next().map_or(0, str::len);
    end += below.take_while(|line| is_comment(line) && indent_of(line) > own).map(str::len).sum::<usize>();
    start..end
}
