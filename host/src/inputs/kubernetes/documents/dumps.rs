//! Where reading a dump differs: its nodes, pods and budgets go to `dump`, and only the rest become objects.

use serde::Deserialize;

use super::{Documents, Flaw, PART_BYTES, Reader};
use crate::inputs::kubernetes::dump::{self, Malformed};
use crate::inputs::text::raw_json::Cursor;
use crate::inputs::text::tree::{self, Node, SyntaxError};

impl Reader<'_> {
    pub(super) fn json_dump(&mut self) -> Result<(), SyntaxError> {
        let text = self.text;
        let list = match dump::json_list::skim(text) {
            Ok(Some(list)) => list,
            Ok(None) => return self.json(),
            Err(fault) => {
                self.found.flaws.push((0..0, Flaw::Dump(fault)));
                dump::json_list::Skimmed::default()
            }
        };
        (self.found.count, self.found.facts) = (1, list.found);
        for other in &list.others {
            tree::check_json(other)?;
        }
        self.each_outline(&list.others, |reader, item, site| reader.objects(item, &site, None))
    }

    pub(super) fn yaml_dump(&mut self) -> Result<(), SyntaxError> {
        if let Some(parts) = dump::yaml_list::parts(self.text, PART_BYTES) {
            if self.yaml(parts).is_ok() {
                return Ok(());
            }
            // An alias may refer to another part.
            self.found = Documents::default();
        }
        self.yaml(tree::split_yaml(self.text, PART_BYTES))
    }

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
        let value;
        let item = if self.is_json() {
            dump::Item::deserialize(&mut Cursor::new(&self.text[node.span.clone()]))
        } else {
            value = node.to_value();
            dump::Item::deserialize(&value)
        };
        if let Err(cause) = item.map_err(|_| Malformed::Shape).and_then(|item| self.found.facts.add(kind, api, &item)) {
            let line = self.text.position(node.span.start).line;
            self.found.flaws.push((node.span.clone(), Flaw::Dump(dump::Fault::Object { kind, line, cause })));
        }
    }
}
