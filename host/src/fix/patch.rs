//! A change as a unified diff. It has no lines of context, since those may hold secrets.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::FileChange;
use crate::escape::printable;
use crate::files;

/// A longer line is likely a whole minified document.
const MAX_LINE: usize = 200;

impl FileChange {
    /// The change as a patch, or nothing if that would show a line that may hold a secret.
    pub fn patch(&self) -> Option<String> {
        let input = InternedInput::new(self.before.as_str(), self.after.as_str());
        let mut diff = Diff::compute(Algorithm::Myers, &input);
        diff.postprocess_no_heuristic(&input);
        let path = printable(&files::relative(&self.path, ".".as_ref()));
        let mut patch = format!("--- a/{path}\n+++ b/{path}\n");
        let place = |lines: &Range<u32>| format!("{},{}", lines.start + u32::from(!lines.is_empty()), lines.len());
        for hunk in diff.hunks() {
            patch += &format!("@@ -{} +{} @@\n", place(&hunk.before), place(&hunk.after));
            for (sign, side, lines) in [('-', &input.before, hunk.before), ('+', &input.after, hunk.after)] {
                for line in lines.map(|at| input.interner[side[at as usize]]) {
                    if sign == '-' && line.len() > MAX_LINE || !self.secrets.allow_quoting(line) {
                        return None;
                    }
                    let end = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
                    patch += &format!("{sign}{line}{end}");
                }
            }
        }
        Some(patch)
    }
}
