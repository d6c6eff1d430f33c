//! Skims a large plan's sections side by side.
//!
//! Where a section starts is a guess, made by searching for its key. A walk over the top level,
//! which jumps over the sections that are already read, then proves the guesses.

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, Error as _, IntoDeserializer, MapAccess};
use serde_json::Error;

use super::skim::Skim;
use crate::inputs::text::Span;
use crate::inputs::text::raw_json::Cursor;

/// A member of the top-level object that was read ahead.
struct Section {
    key: &'static str,
    span: Span,
}

/// `None` if a guess was wrong, or the plan is not valid. `beside` is other work to do meanwhile.
pub fn skim(text: &str, beside: impl FnOnce() + Send) -> Option<Skim<'_>> {
    let mut ahead = Skim::default();
    let Skim { resource_changes, planned_values, resource_drift, prior_state, configuration, .. } = &mut ahead;
    let changes = || read(&mut find(text, "resource_changes")?, "resource_changes", resource_changes);
    let planned = || read_two(text, ("planned_values", planned_values), ("resource_drift", resource_drift));
    let prior = || read_two(text, ("prior_state", prior_state), ("configuration", configuration));
    // Paired so that two cores get about the same share.
    let ((changes, ()), (planned, prior)) =
        rayon::join(|| rayon::join(changes, beside), || rayon::join(planned, prior));
    let sections: Vec<_> = [changes].into_iter().chain(planned).chain(prior).flatten().collect();
    let mut members = Members { cursor: Cursor::new(text), sections: &sections, passed: 0, jumped: 0 };
    members.cursor.pass(b'{')?;
    let mut plan = Skim::deserialize(MapAccessDeserializer::new(&mut members)).ok()?;
    for section in &sections {
        match section.key {
            "resource_changes" => plan.resource_changes = std::mem::take(&mut ahead.resource_changes),
            "planned_values" => plan.planned_values = std::mem::take(&mut ahead.planned_values),
            "resource_drift" => plan.resource_drift = std::mem::take(&mut ahead.resource_drift),
            "prior_state" => plan.prior_state = std::mem::take(&mut ahead.prior_state),
            _ => plan.configuration = std::mem::take(&mut ahead.configuration),
        }
    }
    (members.jumped == sections.len() && members.cursor.is_at_end()).then_some(plan)
}

fn find<'a>(text: &'a str, key: &str) -> Option<Cursor<'a>> {
    let offset = memchr::memmem::find(text.as_bytes(), format!("\"{key}\"").as_bytes())?;
    Some(Cursor::new(text).moved_to(offset))
}

/// Reads the member that comes next, if it has this key.
fn read<'a, T: Deserialize<'a>>(cursor: &mut Cursor<'a>, key: &'static str, into: &mut T) -> Option<Section> {
    let start = cursor.offset();
    if cursor.read::<&str>()? != key {
        return None;
    }
    cursor.pass(b':')?;
    *into = cursor.read()?;
    Some(Section { key, span: start..cursor.offset() })
}

/// The second section is read only where Terraform writes it: right after the first.
fn read_two<'a, A: Deserialize<'a>, B: Deserialize<'a>>(
    text: &'a str,
    first: (&'static str, &mut A),
    second: (&'static str, &mut B),
) -> [Option<Section>; 2] {
    let Some(mut cursor) = find(text, first.0) else { return [None, None] };
    let Some(first) = read(&mut cursor, first.0, first.1) else { return [None, None] };
    [Some(first), cursor.pass(b',').and_then(|()| read(&mut cursor, second.0, second.1))]
}

/// The members of the top-level object, without those that were read ahead.
struct Members<'a, 's> {
    cursor: Cursor<'a>,
    sections: &'s [Section],
    passed: usize,
    jumped: usize,
}

fn wrong_guess() -> Error {
    Error::custom("a guess was wrong")
}

impl<'a> MapAccess<'a> for Members<'a, '_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        while self.cursor.next_entry(b'}', self.passed == 0).ok_or_else(wrong_guess)? {
            self.passed += 1;
            let offset = self.cursor.offset();
            if let Some(section) = self.sections.iter().find(|section| section.span.start == offset) {
                self.jumped += 1;
                self.cursor = self.cursor.moved_to(section.span.end);
                continue;
            }
            let is_new = |key: &&str| self.sections.iter().all(|section| section.key != *key);
            let key = self.cursor.read().filter(is_new).ok_or_else(wrong_guess)?;
            return seed.deserialize(key.into_deserializer()).map(Some);
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.cursor.pass(b':').ok_or_else(wrong_guess)?;
        seed.deserialize(&mut self.cursor)
    }
}
