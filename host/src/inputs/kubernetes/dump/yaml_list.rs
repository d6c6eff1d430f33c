//! Cuts the `List` that `kubectl get -o yaml` prints into parts, so that it is never held as one tree.

use memchr::{memchr_iter, memmem};

use super::NEXT_PAGE;
use crate::inputs::text::tree::{self, Node, Syntax};
use crate::inputs::text::{Span, Text};

/// Parts of about `size` bytes that each hold some items, if `text` is one `List` whose items start their lines.
pub fn parts(text: &Text, size: usize) -> Option<Vec<Span>> {
    let bytes = text.as_bytes();
    let key = memmem::find(bytes, b"\nitems:")? + 1;
    let mut lines = memchr_iter(b'\n', &bytes[key..]).map(|at| key + at + 1);
    let first = lines.next().filter(|at| text[key..*at].trim_end() == "items:" && text[*at..].starts_with("- "))?;
    let (mut parts, mut start) = (Vec::new(), first);
    let end = loop {
        let line = lines.next()?;
        match &bytes[line..] {
            [b'-', b' ', ..] if line - start >= size => {
                parts.push(start..line);
                start = line;
            }
            [b'-', b' ', ..] | [b' ' | b'\r' | b'\n' | b'#', ..] => {}
            _ => break line,
        }
    };
    parts.push(start..end);

    let around = [&text[..key], &text[end..]].concat();
    // A waiver up there would be lost.
    if around.contains("poolguard") {
        return None;
    }
    let (around, mut documents) = (Text::new("".as_ref(), around.into()), Vec::new());
    tree::parse(&around, Syntax::Yaml, 0..around.len(), |document| documents.push(document.root)).ok()?;
    let [list] = &documents[..] else { return None };
    let is_list = list.get("kind").and_then(Node::as_str) == Some("List") && list.get("apiVersion").is_some();
    let is_whole = list.get("metadata").and_then(|metadata| metadata.get(NEXT_PAGE)).is_none();
    (is_list && is_whole && list.get("items").is_none()).then_some(parts)
}
