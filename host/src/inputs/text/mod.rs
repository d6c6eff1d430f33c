//! A file's text, however it was saved, and positions in it.

pub mod attribute;
mod bytes;
pub mod change;
pub mod checkout;
pub mod disk;
pub mod editor;
pub mod patch;
pub mod place;
pub mod raw_json;
pub mod secrets;
pub mod tree;
pub mod waivers;

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

use bytes::Bytes;
pub use bytes::Piece;

pub type Span = Range<usize>;

/// The largest input, in bytes.
pub const MAX_BYTES: u64 = 1 << 30;
/// Positions are counted from checkpoints this far apart, so a minified file costs no more.
const CHECKPOINT: usize = 1 << 10;

pub struct Text {
    pub path: PathBuf,
    /// Valid UTF-8 from `start` on.
    bytes: Bytes,
    start: usize,
    /// The encoding that the file's byte order mark names.
    marked: Option<&'static Encoding>,
    /// Some bytes were not text, and are replaced.
    pub is_lossy: bool,
    checkpoints: OnceLock<Vec<Position>>,
}

/// Its content may hold secrets.
impl std::fmt::Debug for Text {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Text").field(&self.path).finish()
    }
}

/// A line and a column in characters, both from 1.
#[derive(Clone, Copy)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Text {
    pub fn read(path: &Path) -> io::Result<Self> {
        let (bytes, is_ascii) = Bytes::read(&File::open(path)?)?;
        Ok(Self::decode(path, bytes, is_ascii))
    }

    /// `file` is open at `path`.
    pub fn of_pieces(path: &Path, file: &File, pieces: &[Piece]) -> io::Result<Self> {
        let (bytes, is_ascii) = Bytes::assemble(file, pieces)?;
        Ok(Self::decode(path, bytes, is_ascii))
    }

    pub fn new(path: &Path, bytes: Vec<u8>) -> Self {
        let is_ascii = bytes.is_ascii();
        Self::decode(path, Bytes::Heap(bytes), is_ascii)
    }

    fn decode(path: &Path, bytes: Bytes, is_ascii: bool) -> Self {
        let marked = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        let (start, is_lossy, bytes) = match (!is_ascii).then(|| UTF_8.decode(&bytes)) {
            None => (0, false, bytes),
            Some((Cow::Borrowed(text), _, is_lossy)) => (bytes.len() - text.len(), is_lossy, bytes),
            Some((Cow::Owned(text), _, is_lossy)) => (0, is_lossy, Bytes::Heap(text.into_bytes())),
        };
        Self { path: path.into(), bytes, start, marked, is_lossy, checkpoints: OnceLock::new() }
    }

    /// `text` in this file's encoding.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let Some(encoding) = self.marked else {
            return text.into();
        };
        let text = format!("\u{feff}{text}");
        if encoding == UTF_8 {
            text.into()
        } else if encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        }
    }

    pub fn position(&self, offset: usize) -> Position {
        let checkpoints = self.checkpoints.get_or_init(|| {
            let mut position = Position { line: 1, column: 1 };
            let starts = (0..=self.len()).step_by(CHECKPOINT);
            let advance = |start| {
                let next = self.advance(position, start..self.len().min(start + CHECKPOINT));
                std::mem::replace(&mut position, next)
            };
            starts.map(advance).collect()
        });
        let offset = offset.min(self.len());
        self.advance(checkpoints[offset / CHECKPOINT], offset - offset % CHECKPOINT..offset)
    }

    fn advance(&self, from: Position, over: Span) -> Position {
        let bytes = self.as_bytes();
        let characters = |span: Span| bytes[span].iter().filter(|byte| **byte & 0xC0 != 0x80).count();
        let breaks = memchr::memchr2_iter(b'\n', b'\r', &bytes[over.clone()]).map(|at| over.start + at);
        let breaks = breaks.filter(|at| !bytes[*at..].starts_with(b"\r\n"));
        match breaks.enumerate().last() {
            Some((earlier, at)) => Position { line: from.line + earlier + 1, column: 1 + characters(at + 1..over.end) },
            None => Position { column: from.column + characters(over), ..from },
        }
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        // SAFETY: `decode` was given ASCII, or validated or produced these bytes, and they are never written again.
        unsafe { std::str::from_utf8_unchecked(&self.bytes[self.start..]) }
    }
}

/// Where `part`, which must be a slice of `whole`, is in it.
pub fn span_of(whole: &str, part: &str) -> Span {
    let start = part.as_ptr() as usize - whole.as_ptr() as usize;
    start..start + part.len()
}

pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

/// The end of the line that holds `offset`, before its line break.
pub fn line_end(text: &str, offset: usize) -> usize {
    memchr::memchr2(b'\r', b'\n', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at)
}

/// The white space that starts the line that holds `offset`.
pub fn indentation(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..offset];
    &line[..line.len() - line.trim_start().len()]
}

/// The line break that `text` uses.
pub fn newline(text: &str) -> &'static str {
    if text[line_end(text, 0)..].starts_with("\r\n") { "\r\n" } else { "\n" }
}

/// `text` with each span replaced. A span that overlaps an earlier one is left out.
pub fn splice<T: AsRef<str>>(text: &str, mut edits: Vec<(Span, T)>) -> String {
    edits.sort_by_key(|(span, _)| span.start);
    let (mut spliced, mut done) = (String::with_capacity(text.len()), 0);
    for (span, replacement) in edits {
        if span.start >= done {
            spliced += &text[done..span.start];
            spliced += replacement.as_ref();
            done = span.end;
        }
    }
    spliced + &text[done..]
}

pub fn mentions(text: &str, word: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some()
}

/// For text that does not parse: the offset of each `key: value` or `key = value`, and the word that
/// the value starts with. That is empty if it starts with anything else, such as a template's braces.
pub fn values_of<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    let is_in_word = |c: char| c.is_alphanumeric() || "._-/".contains(c);
    text.match_indices(key).filter_map(move |(at, _)| {
        let after_key = text[at + key.len()..].trim_start_matches(['"', '\'', ' ']);
        let value = after_key.strip_prefix([':', '='])?.trim_start_matches(['"', '\'', ' ', ':']);
        if text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_') || value.is_empty() {
            return None;
        }
        Some((at, &value[..value.find(|c| !is_in_word(c)).unwrap_or(value.len())]))
    })
}

/// `word`, quoted so that a shell reads it as text.
pub fn shell_word(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// A thread that panicked has already failed the run, so what it left is good enough.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests;
