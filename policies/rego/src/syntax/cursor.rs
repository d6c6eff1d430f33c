//! A position in a file's text, which is always at the start of a token.

use super::{Place, Result};

/// These are names only in a reference, as in `input.not` and `default.x`.
const RESERVED: [&str; 11] =
    ["as", "default", "else", "false", "import", "not", "null", "package", "some", "true", "with"];

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a str,
    pub place: Place,
    pub end_of_previous: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(file: usize, text: &'a str) -> Self {
        let mut cursor = Self { text, place: Place { file, offset: 0 }, end_of_previous: 0 };
        cursor.advance(0);
        cursor
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.place.offset..]
    }

    /// Moves over `bytes` of text, and the spaces and comments after them.
    pub fn advance(&mut self, bytes: usize) {
        self.end_of_previous = self.place.offset + bytes;
        let mut rest = self.text[self.end_of_previous..].trim_ascii_start();
        while rest.starts_with('#') {
            rest = rest[rest.find('\n').unwrap_or(rest.len())..].trim_ascii_start();
        }
        self.place.offset = self.text.len() - rest.len();
    }

    pub fn starts_line(&self) -> bool {
        self.text[self.end_of_previous..self.place.offset].contains('\n')
    }

    /// Whether `symbol` follows with no space before it.
    pub fn touches(&self, symbol: &str) -> bool {
        self.end_of_previous == self.place.offset && self.sees(symbol)
    }

    pub fn sees(&self, symbol: &str) -> bool {
        self.rest().starts_with(symbol)
    }

    pub fn take(&mut self, symbol: &str) -> bool {
        let is_there = self.sees(symbol);
        if is_there {
            self.advance(symbol.len());
        }
        is_there
    }

    pub fn require(&mut self, symbol: &str) -> Result<()> {
        if self.take(symbol) { Ok(()) } else { self.expected(&format!("`{symbol}`")) }
    }

    /// The word that comes next, which is empty if something else does.
    pub fn word(&self) -> &'a str {
        let rest = self.rest();
        if rest.starts_with(|first: char| first.is_ascii_digit()) {
            return "";
        }
        let end = rest.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'_');
        &rest[..end.unwrap_or(rest.len())]
    }

    pub fn sees_keyword(&self, keyword: &str) -> bool {
        self.sees(keyword) && self.word() == keyword && !self.rest()[keyword.len()..].starts_with('.')
    }

    pub fn take_keyword(&mut self, keyword: &str) -> bool {
        self.sees_keyword(keyword) && self.take(keyword)
    }

    pub fn take_word(&mut self) -> Result<&'a str> {
        let word = self.word();
        if word.is_empty() {
            return self.expected("a name");
        }
        self.advance(word.len());
        Ok(word)
    }

    pub fn take_name(&mut self) -> Result<&'a str> {
        let word = self.word();
        if RESERVED.contains(&word) && !self.rest()[word.len()..].starts_with(['.', '[']) {
            return self.place.mistake(format!("`{word}` is a keyword, and cannot stand here"));
        }
        self.take_word()
    }

    /// Reads with `read`, and stays in place if that fails.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut ahead = *self;
        let result = read(&mut ahead)?;
        *self = ahead;
        Ok(result)
    }

    pub fn expected<T>(&self, what: &str) -> Result<T> {
        self.place.mistake(format!("expected {what}"))
    }
}
