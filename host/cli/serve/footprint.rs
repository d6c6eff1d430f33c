//! Estimates the memory that checking a body takes. Eight bytes of JSON can become a map of a thousand.

/// The body, the input cut from it, and the copies that a policy is given.
const PER_BYTE: usize = 4;
/// A key and its value, in a tree.
const PER_ENTRY: usize = 64;
/// A value in a list that has room to grow.
const PER_ITEM: usize = 160;
/// A map in a tree. Plans are full of empty ones, which take no memory of their own.
const PER_MAP: usize = 896;
/// A map among others in a list may become a resource or a pool, with its findings.
const PER_RECORD: usize = 1536;

/// The estimate goes by punctuation alone, so that it can be made while the body arrives.
#[derive(Default)]
pub struct Footprint {
    bytes: usize,
    values: usize,
    keys: usize,
    maps: usize,
    records: usize,
    /// The last byte that was no white space.
    last: u8,
}

impl Footprint {
    pub fn add(&mut self, chunk: &[u8]) {
        self.bytes += chunk.len();
        for byte in chunk.iter().copied().filter(|byte| *byte > b' ') {
            match (self.last, byte) {
                (b'{', b'}') | (b'[', b']') => {}
                (b'{', _) => {
                    self.maps += 1;
                    self.values += 1;
                }
                (b',', b'{') => {
                    self.records += 1;
                    self.values += 1;
                }
                (b',' | b'[', _) => self.values += 1,
                (b'"', b':') => self.keys += 1,
                _ => {}
            }
            self.last = byte;
        }
    }

    pub fn kib(&self) -> usize {
        let items = self.values.saturating_sub(self.keys);
        let tree = self.keys * PER_ENTRY + items * PER_ITEM + self.maps * PER_MAP;
        (self.bytes * PER_BYTE + tree + self.records * PER_RECORD) >> 10
    }
}
