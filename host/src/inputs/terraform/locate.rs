//! Places in Terraform source. A plan is never pointed into: nobody edits one.

use std::sync::Arc;

use super::declaration::{Declaration, origin_of};
use super::evaluate::{Evaluator, Value};
use super::fix::is_downloaded;
use super::source::{Block, Entry, Expr, Merged, Written};
use crate::inputs::text::attribute::Step;
use crate::inputs::text::place::{comments_in, location, waivers_within, with_comments};
use crate::inputs::text::{Span, Text, line_end};
use crate::model::Location;
use crate::model::input::Place;
use crate::model::waiver::Comment;

/// Where the user can edit the value at `path`: the entry of a map that it comes from, or else the
/// resource's own block, or else the nearest module call. `may_quote` is asked about the text there.
pub fn in_source(
    evaluator: &Evaluator,
    declaration: &Declaration,
    path: &[Step],
    may_quote: impl Fn(&str) -> bool,
) -> Option<Place> {
    let (block, within) = match declaration.editable() {
        Some(resource) => (resource, path),
        // Modules mostly name an input after the attribute that it sets.
        None => (declaration.calls.last()?, &path[path.len().saturating_sub(1)..]),
    };
    let (layer, entry, siblings) = descend(block, within);
    let (value, entries) = (declaration.value(evaluator, path), declaration.entries(evaluator, path));
    let is_secret = value.summary().marks.is_sensitive;
    let quoted = |text: &Text, span: &Span, name: &Span, is_single: bool| {
        let written = &text[span.clone()];
        let is_shown = is_single && !is_secret && !written.contains("sensitive") && may_quote(written);
        location(
            text,
            span.start,
            is_shown.then(|| span.clone()).into_iter().chain([name.clone()]).filter(|span| !span.is_empty()),
        )
    };
    let origin = origin(declaration, value, entries.last(), within);
    let location: Location = match (&origin, entry) {
        (Some((written, is_single)), _) => quoted(&written.file.text, &written.span, &written.name_span, *is_single),
        (None, Some(entry)) => {
            let is_single = entry.value.as_ref().is_some_and(|item| !item.value.is_collection());
            quoted(&layer.file.text, &entry.span, &entry.name_span, is_single)
        }
        (None, None) => location(&layer.file.text, layer.header.start, [layer.header.clone()]),
    };

    let own: Vec<_> = entries.iter().filter_map(origin_of).collect();
    let mut comments = Vec::new();
    for block in declaration.editable().into_iter().chain(&declaration.calls).flat_map(|block| block.layers.iter()) {
        if !block.file.waivers.is_empty() {
            let siblings = if Arc::ptr_eq(block, layer) { siblings.as_slice() } else { &[] };
            comments.extend(on_block(block, siblings, &own));
        }
    }
    for written in own.iter().chain(origin.as_ref().map(|(written, _)| written)) {
        comments.extend(on_entry(written, &own));
    }
    let mut seen = rustc_hash::FxHashSet::default();
    comments.retain(|comment| seen.insert(Arc::as_ptr(comment)));
    let is_editable = declaration.editable().is_some() && !is_downloaded(&layer.file.text.path);
    Some(Place { location: Some(location), is_editable, comments })
}

/// A better place than the block, and whether it holds a single value.
fn origin(
    declaration: &Declaration,
    value: Value,
    entry: Option<&Value>,
    leaf: &[Step],
) -> Option<(Arc<Written>, bool)> {
    let place = |value: &Value| Some((origin_of(value)?, value.form().is_none() && !value.is_unknown()));
    if declaration.editable().is_some() {
        return place(&value).filter(|(written, _)| written.is_entry());
    }
    let by_name = entry.filter(|_| declaration.resource.is_none()).map(|entry| entry.at(leaf));
    place(&value).or_else(|| place(&by_name?)).or_else(|| place(entry?))
}

/// The waivers in and above a block. One inside a collection of entries is left to its entry.
fn on_block(block: &Block, siblings: &[Span], own: &[Arc<Written>]) -> Vec<Arc<Comment>> {
    let (text, all) = (&block.file.text, &block.file.waivers);
    let (mut extent, mut comments) = (with_comments(text, &block.span), Vec::new());
    let holds_entries = |entry: &&Entry| {
        let is_of_collections = match entry.value.as_ref().map(|item| &item.value) {
            Some(Expr::List(items)) => items.first().is_some_and(|item| item.value.is_collection()),
            Some(Expr::Object(items)) => items.first().is_some_and(|(_, item)| item.value.is_collection()),
            _ => false,
        };
        let holds = |own: &Arc<Written>| Arc::ptr_eq(&own.file, &block.file) && entry.span.contains(&own.span.start);
        !own.is_empty() && entry.value.is_some() && (is_of_collections || own.iter().any(holds))
    };
    let mut collections: Vec<_> = block.body().entries.iter().filter(holds_entries).map(|entry| &entry.span).collect();
    collections.sort_by_key(|span| span.start);
    for span in collections {
        comments.extend(waivers_within(text, all, extent.start..line_end(text, span.start), siblings));
        extent.start = span.end.max(line_end(text, span.start));
    }
    comments.extend(waivers_within(text, all, extent, siblings));
    comments
}

/// The waivers in and above an entry, and right above all that holds it.
fn on_entry(entry: &Written, own: &[Arc<Written>]) -> Vec<Arc<Comment>> {
    let (text, mut comments) = (&entry.file.text, Vec::new());
    if entry.file.waivers.is_empty() {
        return comments;
    }
    let holds_another = own.iter().any(|other| other.outwards().skip(1).any(|outer| std::ptr::eq(outer, entry)));
    for (depth, written) in entry.outwards().enumerate() {
        let covered =
            if depth == 0 && !holds_another { written.span.clone() } else { written.span.start..written.span.start };
        comments.extend_from_slice(comments_in(&entry.file.waivers, with_comments(text, &covered)));
    }
    comments
}

/// The deepest entry that is written on `path`, and the blocks that are passed over on the way.
fn descend<'a>(block: &'a Merged, path: &[Step]) -> (&'a Arc<Block>, Option<&'a Entry>, Vec<Span>) {
    let layer = path.first().map_or(block.primary(), |name| block.layer_of(&name.as_key()));
    let (mut body, mut found, mut siblings) = (Some(layer.body()), None, Vec::new());
    let mut steps = path.iter().peekable();
    while let (Some(within), Some(Step::Key(name))) = (body, steps.next()) {
        let entries = within.named(name);
        let index = match steps.next_if(|step| matches!(step, Step::Index(_))) {
            Some(Step::Index(index)) => *index,
            _ => 0,
        };
        let dynamic = entries.iter().take(index + 1).find(|entry| entry.dynamic.is_some());
        let Some(entry) = dynamic.or(entries.get(index)) else { break };
        if !layer.file.waivers.is_empty() {
            siblings.extend(entries.iter().filter(|other| other.span != entry.span).map(|other| other.span.clone()));
        }
        (body, found) = (entry.body.as_ref(), Some(entry));
    }
    siblings.sort_by_key(|span| span.start);
    (layer, found, siblings)
}
