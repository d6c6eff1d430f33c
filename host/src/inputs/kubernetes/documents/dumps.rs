//! Where reading a dump differs: its nodes, pods and budgets go to `dump`, and only the rest become objects.

use serde::Deserialize;

use super::{Flaw, Reader};
use crate::inputs::kubernetes::dump::{self, Malformed};
use crate::inputs::text::raw_json::Cursor;
use crate::inputs::text::tree::Node;

impl Reader<'_> {
    /// A list of one kind can say that the cluster has none. One page of a list says too little.
    pub(super) fn note_list(&mut self, list: &Node, kind: Option<dump::Kind>) {
        if let Some(kind) = kind {
            self.found.facts.list(kind);
        }
        let next_page = list.get("metadata").and_then(|metadata| metadata.get(dump::NEXT_PAGE)).and_then(Node::as_str);
        if next_page.is_some_and(|token| !token.is_empty()) {
            let line = self.text.position(list.span.start).line;
            self.found.flaws.push((list.span.clone(), Flaw::Dump(dump::Fault::OnePage { line })));
        }
    }

    pub(super) fn fact(&mut self, node: &Node, api: &str, kind: dump::Kind) {
        let item = if self.is_json() {
            dump::Item::deserialize(&mut Cursor::new(&self.text[node.span.clone()]))
        } else {
            dump::Item::deserialize(node)
        };
        if let Err(cause) = item.map_err(|_| Malformed::Shape).and_then(|item| self.found.facts.add(kind, api, &item)) {
            let line = self.text.position(node.span.start).line;
            self.found.flaws.push((node.span.clone(), Flaw::Dump(dump::Fault::Object { kind, line, cause })));
        }
    }
}
