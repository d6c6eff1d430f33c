//! Reads the `List` that `kubectl get -o json` prints in one pass, in parts side by side.
//!
//! Finding where each item starts would take as long as reading them. So each part starts at a guess, and is used only
//! if the part before it ends just there.

use std::sync::atomic::{AtomicUsize, Ordering};

use memchr::memmem;

use super::{Fault, Found, Item, Kind, MAX_OBJECTS, NEXT_PAGE};
use crate::inputs::text::raw_json::{self, Cursor};
use crate::model::parallel;

const PART_BYTES: usize = 512 << 10;

#[derive(Default)]
pub struct Skimmed<'a> {
    pub found: Found,
    /// The items of other kinds, and those that something is wrong with.
    pub others: Vec<&'a str>,
}

/// How many nodes, pods and budgets have been found. Only in a dump are they looked for.
type Count<'a> = Option<&'a AtomicUsize>;

/// Some items in a row. At its `end` is the next item, or the list's `]`.
struct Part<'a> {
    start: usize,
    skimmed: Skimmed<'a>,
    end: usize,
}

/// Gives nothing unless `text` is one valid and whole `List`. The reader of any other JSON then says what it is.
pub fn skim(text: &str, is_dump: bool) -> Result<Option<Skimmed<'_>>, Fault> {
    let objects = AtomicUsize::new(0);
    let skimmed = list(text, is_dump.then_some(&objects));
    if objects.into_inner() > MAX_OBJECTS { Err(Fault::TooManyObjects) } else { Ok(skimmed) }
}

fn list<'a>(text: &'a str, objects: Count) -> Option<Skimmed<'a>> {
    let (mut api, mut kind, mut skimmed) = (None, None, None);
    let mut cursor = Cursor::new(text);
    cursor.pass(b'{')?;
    loop {
        let key: &str = cursor.read()?;
        cursor.pass(b':')?;
        if key == "items" && skimmed.is_none() {
            cursor.pass(b'[')?;
            let all = items(text, cursor.clone(), objects)?;
            (skimmed, cursor) = (Some(all.skimmed), cursor.moved_to(all.end));
            cursor.pass(b']')?;
        } else {
            let value = cursor.value()?;
            match key {
                "apiVersion" => api = raw_json::string(value),
                "kind" if kind.is_none() && value == r#""List""# => kind = Some(value),
                "kind" | "items" => return None,
                "metadata" if raw_json::field(value, NEXT_PAGE).is_some() => return None,
                _ => {}
            }
        }
        if !cursor.next_entry(b'}', false)? {
            break;
        }
    }
    skimmed.filter(|_| cursor.is_at_end() && api.is_some() && kind.is_some())
}

/// All the items of the list that `cursor` has just entered.
fn items<'a>(text: &'a str, mut cursor: Cursor<'a>, objects: Count) -> Option<Part<'a>> {
    let starts = guess_starts(text, &mut cursor);
    let limits: Vec<_> = starts[1..].iter().copied().chain([text.len()]).collect();
    let guesses: Vec<_> = starts.iter().zip(&limits).collect();
    let guessed = parallel::map(guesses, |(start, limit)| part(cursor.moved_to(*start), *limit, objects));

    let mut all = Part { start: starts[0], skimmed: Skimmed::default(), end: starts[0] };
    for (guess, limit) in guessed.into_iter().zip(limits) {
        let mut next = match guess {
            Some(guess) if guess.start == all.end => guess,
            _ => part(cursor.moved_to(all.end), limit, objects)?,
        };
        all.skimmed.found.append(next.skimmed.found);
        all.skimmed.others.append(&mut next.skimmed.others);
        all.end = next.end;
    }
    Some(all)
}

/// The offsets of the first item, and of places that look like that one: the same indentation, and the same key.
fn guess_starts(text: &str, cursor: &mut Cursor) -> Vec<usize> {
    let first = cursor.offset();
    let mut starts = vec![first];
    let mut at = text[..first].trim_ascii_end().len();
    let Some((up_to_key, _)) = text[at..text.floor_char_boundary(at + 256)].split_once(':') else { return starts };
    let separator = format!(",{up_to_key}");
    let finder = memmem::Finder::new(&separator);
    while let Some(found) = text.as_bytes().get(at + PART_BYTES..).and_then(|later| finder.find(later)) {
        at += PART_BYTES + found + 1;
        starts.push(cursor.moved_to(at).offset());
    }
    starts
}

/// Reads items until the list ends, or the offset `limit` is reached.
fn part<'a>(mut cursor: Cursor<'a>, limit: usize, objects: Count) -> Option<Part<'a>> {
    let (start, mut skimmed) = (cursor.offset(), Skimmed::default());
    while cursor.offset() < limit && !cursor.is_at(b']') {
        match objects.and_then(|count| Some((count, object(cursor.clone(), &mut skimmed.found)?))) {
            Some((count, _)) if count.fetch_add(1, Ordering::Relaxed) >= MAX_OBJECTS => return None,
            Some((_, after)) => cursor = after,
            None => skimmed.others.push(cursor.value()?),
        }
        // A comma is followed by an item, and the last item by none.
        if cursor.pass(b',').is_some() == cursor.is_at(b']') {
            return None;
        }
    }
    Some(Part { start, skimmed, end: cursor.offset() })
}

/// Adds the node, pod or budget that comes next, and gives the cursor after it.
fn object<'a>(mut cursor: Cursor<'a>, found: &mut Found) -> Option<Cursor<'a>> {
    let item: Item = cursor.read()?;
    found.add(Kind::of(&item.api_version, &item.kind)?, &item.api_version, &item).ok()?;
    Some(cursor)
}
