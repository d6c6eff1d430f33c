//! Finds where a JSON value ends, and proves it valid on the way. Most of the time of a large input is spent here.
//!
//! It takes only plain JSON: at most 63 levels, no escaped surrogate, and no number with an exponent or hundreds of
//! digits. Any parser can read that, so it needs no other check. Whatever it gives up on is left to `serde_json`.

use wide::u8x16;

/// A number with no more digits and no exponent is never out of range.
const SAFE_DIGITS: usize = 300;
const BLOCK: usize = 64;

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    bytes: &'a [u8],
    pub at: usize,
    /// Where the block that `stops` is about starts.
    block: usize,
    /// A bit for each quote, backslash and control character in the block, so that a string takes one step.
    stops: u64,
}

#[inline(always)]
fn stops_in(bytes: &[u8]) -> u64 {
    let Some(block) = bytes.first_chunk::<BLOCK>() else { return stops_in_last(bytes) };
    let mut stops = 0;
    for (number, part) in block.as_chunks().0.iter().enumerate() {
        let part = u8x16::from_array(*part);
        let is_control = part.min(u8x16::splat(0x1f)).simd_eq(part);
        let is_stop = part.simd_eq(u8x16::splat(b'"')) | part.simd_eq(u8x16::splat(b'\\')) | is_control;
        stops |= u64::from(is_stop.to_bitmask()) << (16 * number);
    }
    stops
}

/// The padding is control characters, which end any string.
#[cold]
fn stops_in_last(bytes: &[u8]) -> u64 {
    let mut padded = [0; BLOCK];
    padded[..bytes.len()].copy_from_slice(bytes);
    stops_in(&padded)
}

// Inlining keeps all the state in registers.
impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { bytes: text.as_bytes(), at: 0, block: 0, stops: stops_in(text.as_bytes()) }
    }

    /// Passes white space, and gives the byte after it.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.bytes.get(self.at)? {
                byte @ b'!'.. => return Some(byte),
                b' ' | b'\t' | b'\r' => self.at += 1,
                b'\n' => self.at += 1 + self.indentation_at(self.at + 1),
                byte => return Some(byte),
            }
        }
    }

    #[inline(always)]
    fn indentation_at(&self, start: usize) -> usize {
        let Some(line) = self.bytes[start..].first_chunk::<32>() else { return 0 };
        let spaces = |half: &[u8; 16]| u8x16::from_array(*half).simd_eq(u8x16::splat(b' ')).to_bitmask();
        let halves = line.as_chunks().0;
        (spaces(&halves[0]) | spaces(&halves[1]) << 16).trailing_ones() as usize
    }

    #[inline(always)]
    fn next(&mut self) -> Option<u8> {
        let byte = self.peek()?;
        self.at += 1;
        Some(byte)
    }

    /// Passes the next value. If that is not plain JSON, it stays where it is.
    pub fn pass_value(&mut self) -> Option<()> {
        let mut ahead = *self;
        ahead.value()?;
        *self = ahead;
        Some(())
    }

    #[inline(always)]
    fn value(&mut self) -> Option<()> {
        const NOTHING_OPEN: u64 = 1;
        // Below its highest bit, one for each open collection, which is set for an object.
        let mut open = NOTHING_OPEN;
        loop {
            match self.next()? {
                b'"' => self.rest_of_string()?,
                b'{' | b'[' if open.leading_zeros() == 0 => return None,
                b'{' if self.peek()? == b'}' => self.at += 1,
                b'[' if self.peek()? == b']' => self.at += 1,
                b'{' => {
                    open = open << 1 | 1;
                    self.key()?;
                    continue;
                }
                b'[' => {
                    open <<= 1;
                    continue;
                }
                b'n' => self.rest_of_word(b"ull")?,
                b't' => self.rest_of_word(b"rue")?,
                b'f' => self.rest_of_word(b"alse")?,
                first => self.rest_of_number(first)?,
            }
            loop {
                if open == NOTHING_OPEN {
                    return Some(());
                }
                match (self.next()?, open & 1 == 1) {
                    (b',', true) => break self.key()?,
                    (b',', false) => break,
                    (b'}', true) | (b']', false) => open >>= 1,
                    _ => return None,
                }
            }
        }
    }

    #[inline(always)]
    fn key(&mut self) -> Option<()> {
        if self.next()? != b'"' {
            return None;
        }
        self.rest_of_string()?;
        (self.next()? == b':').then_some(())
    }

    /// Passes the string that starts here, if it has no escape.
    #[inline(always)]
    pub fn pass_verbatim_string(&mut self) -> bool {
        let start = self.at;
        self.at += 1;
        let is_verbatim = self.next_stop() == Some(b'"');
        self.at = if is_verbatim { self.at + 1 } else { start };
        is_verbatim
    }

    #[inline(always)]
    fn rest_of_string(&mut self) -> Option<()> {
        loop {
            match self.next_stop()? {
                b'"' => break self.at += 1,
                b'\\' => self.at += escape_length(&self.bytes[self.at..])?,
                _ => return None,
            }
        }
        Some(())
    }

    #[inline(always)]
    fn next_stop(&mut self) -> Option<u8> {
        loop {
            let offset = self.at.wrapping_sub(self.block);
            if offset < BLOCK {
                let ahead = self.stops >> offset;
                if ahead != 0 {
                    self.at += ahead.trailing_zeros() as usize;
                    return self.bytes.get(self.at).copied();
                }
                self.at = self.block + BLOCK;
            }
            (self.block, self.stops) = (self.at, stops_in(self.bytes.get(self.at..)?));
        }
    }

    #[inline(always)]
    fn rest_of_word(&mut self, rest: &[u8]) -> Option<()> {
        self.bytes[self.at..].starts_with(rest).then(|| self.at += rest.len())
    }

    #[inline(always)]
    fn rest_of_number(&mut self, first: u8) -> Option<()> {
        let digits_at = |start: usize| self.bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let start = if first == b'-' { self.at } else { self.at - 1 };
        let digits = digits_at(start);
        if digits == 0 || digits > SAFE_DIGITS || digits > 1 && self.bytes[start] == b'0' {
            return None;
        }
        let mut end = start + digits;
        if self.bytes.get(end) == Some(&b'.') {
            end += 1 + digits_at(end + 1);
        }
        if self.bytes[end - 1] == b'.' || matches!(self.bytes.get(end), Some(b'e' | b'E')) {
            return None;
        }
        self.at = end;
        Some(())
    }
}

#[inline(always)]
fn escape_length(escape: &[u8]) -> Option<usize> {
    match escape {
        [_, b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => Some(2),
        [_, b'u', b'd' | b'D', b'8'..=b'f', ..] => None,
        [_, b'u', digits @ ..] if digits.get(..4)?.iter().all(u8::is_ascii_hexdigit) => Some(6),
        _ => None,
    }
}
