//! A change as a unified diff. It has no lines of context, since those may hold secrets.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::change::FileChange;
use super::secrets::Secrets;
use super::{Span, span_of};
use crate::model::files;

const BYTE_ORDER_MARK: &str = "\u{feff}";
const PUNCTUATION: &[u8] = b"{}[],:=-\"'";

/// Edits are local, and comparing a whole file of repeated lines at once takes quadratic time.
const WINDOW: usize = 1000;

type Lines = Range<usize>;

/// Why a change cannot be given as a patch.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NoPatch {
    /// It would show text that is not known to be harmless.
    #[error("its lines may hold secrets")]
    MayHoldSecrets,
    /// `patch` and `git apply` would corrupt the file.
    #[error("a patch cannot hold UTF-16")]
    Utf16,
    /// `patch` and `git apply` refuse a path with `..`.
    #[error("a patch cannot name a file outside the current directory")]
    OutsideDirectory,
}

/// What a patch may show of a file's old text, besides punctuation.
#[derive(Debug, Default)]
pub struct Showable {
    /// The keys and values that the edits are about. Any other text, a comment too, may be a secret.
    pub spans: Vec<Span>,
    /// These are not shown even there.
    pub secrets: Arc<Secrets>,
}

impl FileChange {
    /// The change as a patch, if there is one that is safe to show and to apply.
    pub fn patch(&self) -> Option<String> {
        self.try_patch().ok()
    }

    /// The change as a patch for `patch -p1` or `git apply --unidiff-zero` in the current directory.
    pub fn try_patch(&self) -> Result<String, NoPatch> {
        let encoded = str::from_utf8(&self.encoded).map_err(|_| NoPatch::Utf16)?;
        let mark = if encoded.len() > self.after.len() { BYTE_ORDER_MARK } else { "" };
        let before = format!("{mark}{}", self.before);
        let [old, new] = [&before, encoded].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let unknown = self.without_showable_text(mark);
        let is_harmless = |line: &&str| {
            unknown[span_of(&before, line)].iter().all(|byte| byte.is_ascii_whitespace() || PUNCTUATION.contains(byte))
        };

        let mut patch = header(&self.path)?;
        let place = |lines: &Lines| format!("{},{}", lines.start + usize::from(!lines.is_empty()), lines.len());
        for (removed, added) in hunks(&old, &new) {
            // An added line holds only the policy's text and that of removed lines.
            if !old[removed.clone()].iter().all(is_harmless) {
                return Err(NoPatch::MayHoldSecrets);
            }
            patch += &format!("@@ -{} +{} @@\n", place(&removed), place(&added));
            for (sign, lines) in [('-', &old[removed]), ('+', &new[added])] {
                for line in lines {
                    if !self.showable.secrets.allow_quoting(line) {
                        return Err(NoPatch::MayHoldSecrets);
                    }
                    let end = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
                    patch += &format!("{sign}{line}{end}");
                }
            }
        }
        Ok(patch)
    }

    /// `mark` and the old text, with spaces in place of all that may be shown.
    fn without_showable_text(&self, mark: &str) -> Vec<u8> {
        let mut text = self.before.clone().into_bytes();
        for span in &self.showable.spans {
            text[span.clone()].fill(b' ');
        }
        [vec![b' '; mark.len()], text].concat()
    }
}

/// Names the real file, since the tools refuse or replace a symbolic link.
fn header(path: &Path) -> Result<String, NoPatch> {
    let real = path.canonicalize().or_else(|_| {
        files::directory_of(path).canonicalize().map(|directory| directory.join(path.file_name().unwrap_or_default()))
    });
    let (Ok(real), Ok(here)) = (real, Path::new(".").canonicalize()) else { return Err(NoPatch::OutsideDirectory) };
    let name = real.strip_prefix(here).map_err(|_| NoPatch::OutsideDirectory)?;
    let old = if real.exists() { quoted("a", name) } else { "/dev/null".into() };
    Ok(format!("--- {old}\n+++ {}\n", quoted("b", name)))
}

/// A name as Git writes it: unless it is plain, in quotes and with octal escapes.
fn quoted(side: &str, path: &Path) -> String {
    let mut name = String::from(side);
    for part in path {
        name.push('/');
        for byte in part.as_encoded_bytes() {
            if matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\') {
                name.push(char::from(*byte));
            } else {
                name += &format!("\\{byte:03o}");
            }
        }
    }
    if name.contains([' ', '\\']) { format!("\"{name}\"") } else { name }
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
