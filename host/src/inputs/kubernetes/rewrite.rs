//! Edits a document as text, and keeps the result only if it means exactly what was asked.

use std::path::Path;

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::inputs::text::attribute::{self, Step};
use crate::inputs::text::change::NotFixed;
use crate::inputs::text::editor::{Editor, nest};
use crate::inputs::text::tree::{self, Node, Syntax};
use crate::inputs::text::{self as text, Text};

/// Each round parses the whole document, so their number must not grow with it.
const MAX_ROUNDS: usize = 64;

/// A path from the document's root, and its new value or none.
pub type Write = (Vec<Step<'static>>, Option<Value>);

/// Each round makes the edits that cannot overlap, and then parses again.
pub fn apply<'a>(document: &str, syntax: Syntax, writes: impl Iterator<Item = &'a Write>) -> Result<String, NotFixed> {
    let mut seen = FxHashSet::default();
    let mut pending: Vec<_> = writes.filter(|(path, value)| seen.insert((attribute::format(path), value))).collect();
    let mut text = Text::new(Path::new(""), document.into());
    let (mut expected, comments) = meaning(&text, syntax).ok_or(NotFixed::WouldNotParse)?;
    for (path, value) in &pending {
        write(&mut expected, path, value.as_ref()).ok_or(NotFixed::ChangesTooMuch)?;
    }
    let mut rounds = 0;
    while !pending.is_empty() {
        rounds += 1;
        if rounds > MAX_ROUNDS {
            return Err(NotFixed::TooManyEdits);
        }
        let edited = round(&text, syntax, &mut pending).ok_or(NotFixed::ChangesTooMuch)?;
        text = Text::new(Path::new(""), edited.into());
    }
    if meaning(&text, syntax) != Some((expected, comments)) {
        return Err(NotFixed::ChangesTooMuch);
    }
    Ok(text.to_string())
}

/// Makes some of the `pending` writes, and leaves the others there.
fn round(text: &Text, syntax: Syntax, pending: &mut Vec<&Write>) -> Option<String> {
    let root = tree::parse_one(text, syntax, 0..text.len()).ok()?;
    let editor = Editor { text, is_json: syntax == Syntax::Json };
    let (mut claims, mut splices) = (Claims::default(), Vec::new());
    for write in std::mem::take(pending) {
        let (path, value) = write;
        if !claims.claim(touched_by(write, &root)) {
            pending.push(write);
        } else if root.at(path).map(Node::to_value) != *value {
            splices.push(match value {
                Some(value) => editor.set(&root, path, value)?,
                None => editor.remove(&root, path)?,
            });
        }
    }
    // The users of an anchor each ask for the same splice.
    splices.sort_by_key(|(span, _)| span.start);
    splices.dedup();
    Some(text::splice(text, splices))
}

/// The path of the value whose text a write changes: the one it replaces, or the collection that gains or loses one.
fn touched_by<'a>((path, value): &'a Write, root: &Node) -> &'a [Step<'static>] {
    if value.is_some() && root.at(path).is_some() {
        return path;
    }
    let depth = (0..path.len()).rfind(|depth| root.at(&path[..*depth]).is_some()).unwrap_or(0);
    &path[..depth]
}

/// The values that the writes of a round touch. A write that waits claims its value too, which keeps the order.
#[derive(Default)]
struct Claims {
    values: FxHashSet<String>,
    parents: FxHashSet<String>,
}

impl Claims {
    /// Returns whether no earlier claim is on this value, around it or within it.
    fn claim(&mut self, path: &[Step]) -> bool {
        let own = attribute::format(path);
        let parents: Vec<_> = (0..path.len()).map(|depth| attribute::format(&path[..depth])).collect();
        let is_free = !self.parents.contains(&own) && !parents.iter().chain([&own]).any(|at| self.values.contains(at));
        self.values.insert(own);
        self.parents.extend(parents);
        is_free
    }
}

/// A document's value and its comments.
fn meaning(text: &Text, syntax: Syntax) -> Option<(Value, Vec<String>)> {
    let mut values = Vec::new();
    let comments = tree::parse(text, syntax, 0..text.len(), |document| values.push(document.root.to_value())).ok()?;
    let [value] = values.try_into().ok()?;
    Some((value, comments.into_iter().map(|span| text[span].into()).collect()))
}

fn write(target: &mut Value, path: &[Step], value: Option<&Value>) -> Option<()> {
    let (step, rest) = path.split_first()?;
    match (target, step, value) {
        (Value::Object(entries), _, None) if rest.is_empty() => {
            entries.remove(step.as_key().as_ref());
        }
        (Value::Array(items), Step::Index(index), None) if rest.is_empty() && *index < items.len() => {
            items.remove(*index);
        }
        (Value::Array(items), Step::Index(index), _) if *index < items.len() => {
            write_within(&mut items[*index], rest, value)?
        }
        (Value::Object(entries), Step::Key(key), _) => {
            write_within(entries.entry(key.as_ref()).or_insert(Value::Null), rest, value)?
        }
        _ => return None,
    }
    Some(())
}

fn write_within(target: &mut Value, path: &[Step], value: Option<&Value>) -> Option<()> {
    if !path.is_empty() && !target.is_null() && target.as_array().is_none_or(|items| !items.is_empty()) {
        return write(target, path, value);
    }
    *target = nest(path, value?)?;
    Some(())
}
