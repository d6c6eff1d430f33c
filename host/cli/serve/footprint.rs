//! Estimates the memory that checking a body takes. Eight bytes of JSON can become a map of a thousand.

/// The body, the input cut from it, and the copies that a policy is given.
const PER_BYTE: usize = 4;
/// A value in a tree, in a list that has room to grow.
const PER_VALUE: usize = 64;
/// A map in a tree, or the record of an object or a pool.
const PER_MAP: usize = 1024;
/// Rego builds a tree of the whole input, beside what the other policies read.
const DOCUMENT_FACTOR: usize = 2;

/// Punctuation inside strings counts too, which errs on the safe side.
#[derive(Default)]
pub struct Footprint {
    bytes: usize,
    values: usize,
    maps: usize,
    last: u8,
}

impl Footprint {
    pub fn add(&mut self, chunk: &[u8]) {
        self.bytes += chunk.len();
        for byte in chunk {
            self.values += usize::from(matches!(byte, b',' | b'['));
            // Plans are full of empty maps, which take no memory of their own.
            self.maps += usize::from(self.last == b'{' && *byte != b'}');
            self.last = *byte;
        }
    }

    pub fn kib(&self, reads_documents: bool) -> usize {
        let factor = if reads_documents { DOCUMENT_FACTOR } else { 1 };
        (self.bytes * PER_BYTE + (self.values * PER_VALUE + self.maps * PER_MAP) * factor) >> 10
    }
}
