//! A page that never outgrows a comment, and counts what it had no room for.

use crate::model::plural;

/// In bytes. GitHub takes 65,536 characters; the rest is for the closing lines and for what a CI job adds.
const SIZE: usize = 64_000;
/// With less room than this, the parts that are left are only counted.
const SMALLEST_PART: usize = 400;

/// How full the page may be after a part, so that one kind of part leaves room for the next.
#[derive(Clone, Copy)]
pub struct Limit(usize);

impl Limit {
    pub const QUARTER: Self = Self(SIZE / 4);
    pub const HALF: Self = Self(SIZE / 2);
    pub const WHOLE: Self = Self(SIZE);
}

#[derive(Default)]
pub struct Page {
    text: String,
    /// What leads the next part that fits, such as the head of a table.
    opening: String,
    left_out: Vec<(&'static str, usize)>,
}

impl Page {
    /// Adds a short paragraph of poolguard's own, which always has room.
    pub fn say(&mut self, paragraph: &str) {
        self.text += paragraph;
        self.text += "\n\n";
    }

    /// Adds the part if it fits, and tells whether it did.
    pub fn offer(&mut self, limit: Limit, part: impl FnOnce() -> String) -> bool {
        let room = limit.0.saturating_sub(self.text.len() + self.opening.len());
        if room < SMALLEST_PART {
            return false;
        }
        let part = part();
        if part.len() > room {
            return false;
        }
        self.text += &std::mem::take(&mut self.opening);
        self.text += &part;
        true
    }

    /// Adds the part, or else counts one `noun` as left out.
    pub fn add(&mut self, limit: Limit, noun: &'static str, part: impl FnOnce() -> String) {
        if !self.offer(limit, part) {
            self.leave_out(noun);
        }
    }

    /// Puts `opening` and `closing` around the parts that `fill` adds, if it adds any.
    pub fn within(&mut self, opening: &str, closing: &str, fill: impl FnOnce(&mut Self)) {
        let (length, pending) = (self.text.len(), self.opening.len());
        self.opening += opening;
        fill(self);
        if self.text.len() > length {
            self.text += closing;
        } else {
            self.opening.truncate(pending);
        }
    }

    /// Like [`Self::within`], folded away behind `summary`, which is HTML.
    pub fn folded(&mut self, summary: &str, fill: impl FnOnce(&mut Self)) {
        self.within(&format!("<details><summary>{summary}</summary>\n\n"), "</details>\n\n", fill);
    }

    pub fn leave_out(&mut self, noun: &'static str) {
        match self.left_out.iter_mut().find(|(other, _)| *other == noun) {
            Some((_, count)) => *count += 1,
            None => self.left_out.push((noun, 1)),
        }
    }

    pub fn finish(mut self) -> String {
        if !self.left_out.is_empty() {
            let counts: Vec<_> = self.left_out.iter().map(|(noun, count)| plural(*count, noun)).collect();
            self.say(&format!("**Left out, to fit a comment:** {}. `--format json` has all.", counts.join(", ")));
        }
        self.text
    }
}
