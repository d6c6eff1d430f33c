//! A change as a unified diff. It has no lines of context, since those may hold secrets.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::change::FileChange;
use crate::model::files;

/// A longer line is likely a whole minified document.
const MAX_LINE: usize = 200;

/// Edits are local, and comparing a whole file of repeated lines at once takes quadratic time.
const WINDOW: usize = 1000;

type Lines = Range<usize>;

impl FileChange {
    /// The change as a patch, or nothing if that would show a line that may hold a secret.
    pub fn patch(&self) -> Option<String> {
        let [old, new] = [&self.before, &self.after].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let path = files::relative(&self.path, ".".as_ref());
        if path.contains(char::is_control) {
            return None;
        }
        let mut patch = format!("--- a/{path}\n+++ b/{path}\n");
        let place = |lines: &Lines| format!("{},{}", lines.start + usize::from(!lines.is_empty()), lines.len());
        for (removed, added) in hunks(&old, &new) {
            patch += &format!("@@ -{} +{} @@\n", place(&removed), place(&added));
            for (sign, lines) in [('-', &old[removed]), ('+', &new[added])] {
                for line in lines {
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

/// The lines that are removed and added, found one window at a time.
fn hunks(old: &[&str], new: &[&str]) -> Vec<(Lines, Lines)> {
    let (mut hunks, mut old_at, mut new_at) = (Vec::new(), 0, 0);
    while old_at < old.len() || new_at < new.len() {
        let mut input = InternedInput::default();
        input.update_before(old[old_at..].iter().take(WINDOW).copied());
        input.update_after(new[new_at..].iter().take(WINDOW).copied());
        let mut diff = Diff::compute(Algorithm::Histogram, &input);
        diff.postprocess_no_heuristic(&input);
        let shift = |lines: Range<u32>, by| by + lines.start as usize..by + lines.end as usize;
        // Near the window's end, lines seem to differ only because their partners are cut off.
        let certain = diff.hunks().take_while(|hunk| (hunk.before.start as usize) < WINDOW / 2);
        let found: Vec<_> = certain.map(|hunk| (shift(hunk.before, old_at), shift(hunk.after, new_at))).collect();
        (old_at, new_at) = match found.last() {
            Some((removed, added)) => (removed.end, added.end),
            None => (old.len().min(old_at + WINDOW / 2), new.len().min(new_at + WINDOW / 2)),
        };
        hunks.extend(found);
    }
    hunks
}
