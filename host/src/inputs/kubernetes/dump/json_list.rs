//! Reads the `List` that `kubectl get -o json` prints in one pass, in parts side by side.
//!
//! Finding where each item starts would take as long as reading them. So each part starts at a guess, and is used only
//! if the part before it ends just there.

use std::sync::atomic::{AtomicUsize, Ordering};

use memchr::memmem;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Fault, Found, Item, Kind, MAX_OBJECTS, NEXT_PAGE};
use crate::inputs::text::raw_json;
use crate::model::parallel;

const PART_BYTES: usize = 512 << 10;

#[derive(Default)]
pub struct Skimmed<'a> {
    pub found: Found,
    /// The items of other kinds, and those that something is wrong with.
    pub others: Vec<&'a str>,
}

/// Some items in a row, and the text after them, which starts with the next item or the list's `]`.
struct Part<'a> {
    start: &'a str,
    skimmed: Skimmed<'a>,
    rest: &'a str,
}

/// Gives nothing unless `text` is one valid and whole `List`. The reader of any other JSON then says what it is.
pub fn skim(text: &str) -> Result<Option<Skimmed<'_>>, Fault> {
    let objects = AtomicUsize::new(0);
    let skimmed = list(text, &objects);
    if objects.into_inner() > MAX_OBJECTS { Err(Fault::TooManyObjects) } else { Ok(skimmed) }
}

fn list<'a>(text: &'a str, objects: &AtomicUsize) -> Option<Skimmed<'a>> {
    let (mut api, mut kind, mut skimmed) = (None, None, None);
    let mut rest = after('{', text)?;
    loop {
        let (key, following) = first::<&str>(rest)?;
        rest = after(':', following)?;
        if key == "items" && skimmed.is_none() {
            let (items, following) = items(rest.strip_prefix('[')?, objects)?;
            (skimmed, rest) = (Some(items), following);
        } else {
            let (value, following) = first::<&RawValue>(rest)?;
            match key {
                "apiVersion" => api = raw_json::string(value.get()),
                "kind" if kind.is_none() && value.get() == r#""List""# => kind = Some(value),
                "kind" | "items" => return None,
                "metadata" if raw_json::field(value.get(), NEXT_PAGE).is_some() => return None,
                _ => {}
            }
            rest = following;
        }
        match after(',', rest) {
            Some(following) => rest = following,
            None => break,
        }
    }
    let is_list = after('}', rest)?.is_empty() && api.is_some() && kind.is_some();
    skimmed.filter(|_| is_list)
}

/// The items of the list that `text` is the inside of, and the text after the list.
fn items<'a>(text: &'a str, objects: &AtomicUsize) -> Option<(Skimmed<'a>, &'a str)> {
    let starts = guess_starts(text);
    let ends: Vec<_> = starts[1..].iter().map(|next| next.len()).chain([0]).collect();
    let guesses: Vec<_> = starts.iter().zip(&ends).collect();
    let guessed = parallel::map(guesses, |(start, end)| part(start, *end, objects));

    let (mut all, mut rest) = (Skimmed::default(), starts[0]);
    for (guess, end) in guessed.into_iter().zip(ends) {
        let mut next = match guess {
            Some(guess) if guess.start.len() == rest.len() => guess,
            _ => part(rest, end, objects)?,
        };
        all.found.append(next.skimmed.found);
        all.others.append(&mut next.skimmed.others);
        rest = next.rest;
    }
    Some((all, after(']', rest)?))
}

/// The text from the first item on, and from places that look like that one: the same indentation, and the same key.
fn guess_starts(text: &str) -> Vec<&str> {
    let mut starts = vec![text.trim_ascii_start()];
    let Some((up_to_key, _)) = text[..text.floor_char_boundary(256)].split_once(':') else { return starts };
    let separator = format!(",{up_to_key}");
    let finder = memmem::Finder::new(&separator);
    let mut at = 0;
    while let Some(found) = text.as_bytes().get(at + PART_BYTES..).and_then(|later| finder.find(later)) {
        at += PART_BYTES + found + 1;
        starts.push(text[at..].trim_ascii_start());
    }
    starts
}

/// Reads items from `start` until the list ends, or at most `end` bytes of the text are left.
fn part<'a>(start: &'a str, end: usize, objects: &AtomicUsize) -> Option<Part<'a>> {
    let (mut skimmed, mut rest) = (Skimmed::default(), start);
    while rest.len() > end && !rest.starts_with(']') {
        rest = match object(rest, &mut skimmed.found) {
            Some(_) if objects.fetch_add(1, Ordering::Relaxed) >= MAX_OBJECTS => return None,
            Some(following) => following,
            None => {
                let (other, following) = first::<&RawValue>(rest)?;
                skimmed.others.push(other.get());
                following
            }
        };
        match after(',', rest) {
            Some(following) if !following.starts_with(']') => rest = following,
            None if rest.starts_with(']') => {}
            _ => return None,
        }
    }
    Some(Part { start, skimmed, rest })
}

/// Adds the node, pod or budget that `text` starts with, and gives the text after it.
fn object<'a>(text: &'a str, found: &mut Found) -> Option<&'a str> {
    let (item, rest) = first::<Item>(text)?;
    found.add(Kind::of(&item.api_version, &item.kind)?, &item.api_version, &item).ok()?;
    Some(rest)
}

/// The value that `text` starts with, and the text after that and any white space.
fn first<'a, T: Deserialize<'a>>(text: &'a str) -> Option<(T, &'a str)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    let value = values.next()?.ok()?;
    Some((value, text[values.byte_offset()..].trim_ascii_start()))
}

fn after(mark: char, text: &str) -> Option<&str> {
    Some(text.trim_ascii_start().strip_prefix(mark)?.trim_ascii_start())
}
