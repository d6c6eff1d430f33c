//! Places in Terraform source. A plan is never pointed into: nobody edits one.

use std::sync::Arc;

use super::plan::Plan;
use super::source::{Block, Entry, Merged};
use crate::inputs::text::Span;
use crate::inputs::text::place::{location, waivers_within, with_comments};
use crate::model::attribute::Step;
use crate::model::input::Place;

/// The resource's own block, or else the nearest module call that the user can edit.
pub fn in_source(plan: &Plan, id: u32, path: &[Step]) -> Option<Place> {
    let declaration = plan.declaration(id)?;
    let (block, within) = match declaration.editable() {
        Some(resource) => (resource, path),
        // Modules mostly name an input after the attribute that it sets.
        None => (declaration.calls.last()?, &path[path.len().saturating_sub(1)..]),
    };
    let (layer, entry, siblings) = descend(block, within);
    let text = &layer.file.text;
    let location = match entry {
        None => location(text, layer.header.start, [layer.header.clone()]),
        Some(entry) => {
            let written = &text[entry.span.clone()];
            let is_single = entry.value.as_ref().is_some_and(|value| !value.is_array() && !value.is_object());
            let is_secret = plan.mask.is_marked(&plan.entry(id)?.address, path)
                || written.contains("sensitive")
                || !plan.mask.secrets.allow_quoting(written);
            let whole = (is_single && !is_secret).then(|| entry.span.clone());
            location(text, entry.span.start, whole.into_iter().chain([entry.name_span.clone()]))
        }
    };
    let blocks = declaration.editable().into_iter().chain(&declaration.calls).flat_map(|block| &block.layers);
    let waivers = blocks.filter(|block| !block.file.waivers.is_empty()).flat_map(|block| {
        let siblings = if Arc::ptr_eq(block, layer) { siblings.as_slice() } else { &[] };
        waivers_within(&block.file.text, &block.file.waivers, with_comments(&block.file.text, &block.span), siblings)
    });
    Some(Place { location: Some(location), comments: waivers.collect() })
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
        let dynamic = entries.iter().take(index + 1).find(|entry| entry.for_each.is_some());
        let Some(entry) = dynamic.or(entries.get(index)) else { break };
        if !layer.file.waivers.is_empty() {
            siblings.extend(entries.iter().filter(|other| other.span != entry.span).map(|other| other.span.clone()));
        }
        (body, found) = (entry.body.as_ref(), Some(entry));
    }
    siblings.sort_by_key(|span| span.start);
    (layer, found, siblings)
}
