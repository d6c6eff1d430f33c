//! Reads the one large `List` that `kubectl get` prints in parts, side by side, and never as one tree.

use super::{Documents, Flaw, PART_BYTES, Purpose, Reader};
use crate::inputs::kubernetes::dump::{json_list, yaml_list};
use crate::inputs::text::tree::{self, SyntaxError};

impl Reader<'_> {
    /// `None` if the text has to be read as any other.
    pub(super) fn json_list(&mut self) -> Option<Result<(), SyntaxError>> {
        let list = match json_list::skim(self.text, self.purpose == Purpose::Dump) {
            Ok(list) => list?,
            Err(fault) => {
                self.found.flaws.push((0..0, Flaw::Dump(fault)));
                json_list::Skimmed::default()
            }
        };
        (self.found.count, self.found.facts) = (1, list.found);
        Some(self.each_outline(&list.others, |reader, item, site| {
            tree::check_json(&reader.text[item.span.clone()])?;
            reader.objects(item, &site, None)
        }))
    }

    /// The same for YAML.
    pub(super) fn yaml_list(&mut self) -> Option<Result<(), SyntaxError>> {
        let parts = yaml_list::parts(self.text, PART_BYTES).filter(|parts| parts.len() > 1)?;
        if self.yaml(parts, |reader, item, site| reader.objects(item, &site, None)).is_err() {
            // An alias may refer to another part.
            self.found = Documents::default();
            return None;
        }
        self.found.count = 1;
        Some(Ok(()))
    }
}
