//! Skims a large plan's sections side by side.
//!
//! Where a section starts is a guess, made by searching for its key. A walk over the top level,
//! which jumps over the sections that are already read, then proves the guesses.

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, Error as _, IgnoredAny, IntoDeserializer, MapAccess};
use serde_json::{Deserializer, Error};

use super::skim::Skim;

/// A member of the top-level object that was read ahead, as the text from its key on and after it.
struct Section<'a> {
    key: &'static str,
    from: &'a str,
    rest: &'a str,
}

fn after<'a>(text: &'a str, token: &str) -> Option<&'a str> {
    Some(text.trim_start_matches(SPACE).strip_prefix(token)?.trim_start_matches(SPACE))
}

const SPACE: [char; 4] = [' ', '\n', '\r', '\t'];

/// The value that starts `text`, and the text after it.
fn value<'a, S: DeserializeSeed<'a>>(seed: S, text: &'a str) -> Result<(S::Value, &'a str), Error> {
    let mut reader = Deserializer::from_str(text);
    let value = seed.deserialize(&mut reader)?;
    Ok((value, &text[reader.into_iter::<IgnoredAny>().byte_offset()..]))
}

fn read_ahead<'a, T: Deserialize<'a>>(text: &'a str, key: &'static str, into: &mut T) -> Option<Section<'a>> {
    let quoted = format!("\"{key}\"");
    let from = &text[memchr::memmem::find(text.as_bytes(), quoted.as_bytes())?..];
    let rest;
    (*into, rest) = value(std::marker::PhantomData, after(&from[quoted.len()..], ":")?).ok()?;
    Some(Section { key, from, rest })
}

/// `None` if a guess was wrong, or the plan is not valid. `beside` is other work to do meanwhile.
pub fn skim(text: &str, beside: impl FnOnce() + Send) -> Option<Skim<'_>> {
    let mut ahead = Skim::default();
    let Skim { resource_changes, planned_values, resource_drift, prior_state, configuration, .. } = &mut ahead;
    let changes = || read_ahead(text, "resource_changes", resource_changes);
    let planned = || read_two(text, ("planned_values", planned_values), ("resource_drift", resource_drift));
    let prior = || read_two(text, ("prior_state", prior_state), ("configuration", configuration));
    // Paired so that two cores get about the same share.
    let ((changes, ()), (planned, prior)) =
        rayon::join(|| rayon::join(changes, beside), || rayon::join(planned, prior));
    let sections: Vec<_> = [changes].into_iter().chain(planned).chain(prior).flatten().collect();
    let mut members = Members { rest: after(text, "{")?, sections: &sections, jumped: 0 };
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
    (members.jumped == sections.len() && after(members.rest, "}")?.is_empty()).then_some(plan)
}

/// The second section is read only where Terraform writes it: right after the first.
fn read_two<'a, A: Deserialize<'a>, B: Deserialize<'a>>(
    text: &'a str,
    first: (&'static str, &mut A),
    second: (&'static str, &mut B),
) -> [Option<Section<'a>>; 2] {
    let first = read_ahead(text, first.0, first.1);
    let next = first.as_ref().and_then(|first| after(first.rest, ","));
    let next = next.filter(|next| after(next, "\"").is_some_and(|key| key.starts_with(second.0)));
    [first, next.and_then(|next| read_ahead(next, second.0, second.1))]
}

/// The members of the top-level object, without those that were read ahead.
struct Members<'a, 's> {
    rest: &'a str,
    sections: &'s [Section<'a>],
    jumped: usize,
}

impl<'a> Members<'a, '_> {
    /// Moves on to the next key, or to the closing brace.
    fn pass(&mut self, rest: &'a str) -> Result<(), Error> {
        let next = after(rest, ",").filter(|next| next.starts_with('"'));
        self.rest = next.or(after(rest, "}").map(|_| rest)).ok_or_else(|| Error::custom("no member follows"))?;
        Ok(())
    }
}

impl<'a> MapAccess<'a> for Members<'a, '_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        while let Some(section) = self.sections.iter().find(|section| section.from.len() == self.rest.len()) {
            self.jumped += 1;
            self.pass(section.rest)?;
        }
        if !self.rest.starts_with('"') {
            return Ok(None);
        }
        let (key, rest): (&str, _) = value(std::marker::PhantomData, self.rest)?;
        let is_new = self.sections.iter().all(|section| section.key != key);
        self.rest = after(rest, ":").filter(|_| is_new).ok_or_else(|| Error::custom("a guess was wrong"))?;
        seed.deserialize(key.into_deserializer()).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let (value, rest) = value(seed, self.rest)?;
        self.pass(rest).map(|()| value)
    }
}
