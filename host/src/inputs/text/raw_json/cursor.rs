//! Reads values from any place in JSON text. Unlike `serde_json`, it hurries past what the type does not ask for.

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{DeserializeSeed, Error as _, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Error;

use super::scan::Scanner;

/// Each level that a type enters takes stack.
const MAX_DEPTH: usize = 128;

/// A value as it is written. An absent one is `null`. Only a [`Cursor`] can read it.
#[derive(Clone, Copy)]
pub struct Json<'a>(pub &'a str);

impl Default for Json<'_> {
    fn default() -> Self {
        Self("null")
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Json<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // JSON has no bytes, so asking for them is free to mean this.
        deserializer.deserialize_bytes(Json::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Json<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("any value")
    }

    fn visit_borrowed_str<E>(self, json: &'de str) -> Result<Self, E> {
        Ok(Self(json))
    }
}

#[derive(Clone)]
pub struct Cursor<'a> {
    text: &'a str,
    scanner: Scanner<'a>,
    depth: usize,
}

fn invalid() -> Error {
    Error::custom("not valid JSON")
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, scanner: Scanner::new(text), depth: 0 }
    }

    /// A cursor at another offset of the same text.
    pub fn moved_to(&self, offset: usize) -> Self {
        let mut moved = Self { depth: 0, ..*self };
        moved.scanner.at = offset;
        moved
    }

    /// The offset of what comes next, after any white space.
    #[inline]
    pub fn offset(&mut self) -> usize {
        self.scanner.peek();
        self.scanner.at
    }

    #[inline]
    pub fn is_at(&mut self, mark: u8) -> bool {
        self.scanner.peek() == Some(mark)
    }

    pub fn is_at_end(&mut self) -> bool {
        self.scanner.peek().is_none()
    }

    /// Passes `mark`, if it comes next.
    #[inline]
    pub fn pass(&mut self, mark: u8) -> Option<()> {
        self.is_at(mark).then(|| self.scanner.at += 1)
    }

    /// After a failure the cursor is somewhere within the value.
    pub fn read<T: Deserialize<'a>>(&mut self) -> Option<T> {
        T::deserialize(self).ok()
    }

    /// The next value as it is written, if it is valid.
    pub fn value(&mut self) -> Option<&'a str> {
        let start = self.offset();
        if self.scanner.pass_value().is_none() {
            let mut values = serde_json::Deserializer::from_str(&self.text[start..]).into_iter::<IgnoredAny>();
            values.next()?.ok()?;
            self.scanner.at += values.byte_offset();
        }
        Some(&self.text[start..self.scanner.at])
    }

    /// Moves to the next entry of a collection, or past its `closing` mark. Says whether there is an entry.
    #[inline]
    pub fn next_entry(&mut self, closing: u8, is_first: bool) -> Option<bool> {
        if self.pass(closing).is_some() {
            return Some(false);
        }
        if !is_first {
            self.pass(b',')?;
        }
        Some(true)
    }

    /// The text of the next value, if that is a string without escapes.
    #[inline]
    fn verbatim_string(&mut self) -> Option<&'a str> {
        let start = self.offset();
        (self.is_at(b'"') && self.scanner.pass_verbatim_string()).then(|| &self.text[start + 1..self.scanner.at - 1])
    }

    fn collection<T>(
        &mut self,
        closing: u8,
        visit: impl FnOnce(&mut Entries<'_, 'a>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.depth == MAX_DEPTH {
            return Err(Error::custom("too deep"));
        }
        self.depth += 1;
        self.scanner.at += 1;
        let mut entries = Entries { cursor: self, closing, is_first: true, is_closed: false };
        let value = visit(&mut entries)?;
        if !entries.is_closed {
            self.pass(closing).ok_or_else(invalid)?;
        }
        self.depth -= 1;
        Ok(value)
    }
}

impl<'de> Deserializer<'de> for &mut Cursor<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if let Some(text) = self.verbatim_string() {
            visitor.visit_borrowed_str(text)
        } else if self.is_at(b'{') {
            self.collection(b'}', |entries| visitor.visit_map(entries))
        } else if self.is_at(b'[') {
            self.collection(b']', |entries| visitor.visit_seq(entries))
        } else {
            serde_json::Deserializer::from_str(self.value().ok_or_else(invalid)?).deserialize_any(visitor)
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if !self.is_at(b'n') {
            return visitor.visit_some(self);
        }
        self.value().ok_or_else(invalid)?;
        visitor.visit_none()
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_borrowed_str(self.value().ok_or_else(invalid)?)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.value().ok_or_else(invalid)?;
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string byte_buf unit unit_struct seq tuple tuple_struct
        map struct enum identifier
    }
}

/// The inside of an object or a list.
struct Entries<'c, 'a> {
    cursor: &'c mut Cursor<'a>,
    closing: u8,
    is_first: bool,
    is_closed: bool,
}

impl Entries<'_, '_> {
    fn has_next(&mut self) -> Result<bool, Error> {
        let is_first = std::mem::take(&mut self.is_first);
        self.is_closed = self.is_closed || !self.cursor.next_entry(self.closing, is_first).ok_or_else(invalid)?;
        Ok(!self.is_closed)
    }
}

impl<'de> SeqAccess<'de> for Entries<'_, 'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        if self.has_next()? { seed.deserialize(&mut *self.cursor).map(Some) } else { Ok(None) }
    }
}

impl<'de> MapAccess<'de> for Entries<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        if !self.has_next()? {
            return Ok(None);
        }
        if let Some(key) = self.cursor.verbatim_string() {
            seed.deserialize(BorrowedStrDeserializer::new(key)).map(Some)
        } else if self.cursor.is_at(b'"') {
            seed.deserialize(&mut *self.cursor).map(Some)
        } else {
            Err(invalid())
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.cursor.pass(b':').ok_or_else(invalid)?;
        seed.deserialize(&mut *self.cursor)
    }
}
