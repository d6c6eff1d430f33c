//! Whether two versions of an attribute really differ, and where.

use serde_json::Value;

use super::{Edits, LeftOut};
use crate::attr::is_zero;
use crate::path::{self, Step};
use crate::{Answer, Attr};

/// Lists that are longer than this are compared in order, so that the work stays linear.
const MAX_UNORDERED: usize = 64;

/// Values that are longer than this are left out of messages.
const MAX_SHOWN: usize = 60;

pub struct Difference {
    pub path: String,
    /// Such as "goes from 1.32 to 1.33".
    pub wording: String,
    pub certain: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Comparison {
    Everything,
    /// A plan fills in what the cloud computes, so there an absent value is really absent.
    Planned,
    /// A live object has fields that nobody wrote, so one that is only there was not removed.
    WhatIsWritten,
    WhatIsRemoved,
}

impl Comparison {
    /// The first certain difference at or below `path`, or else the first possible one.
    pub fn difference(self, table: &Edits, path: &str, old: Attr, new: Attr) -> Option<Difference> {
        if old.json() == new.json() && !new.has_unknown_part() {
            return None;
        }
        let is_removed = new.is_set().is_no();
        if is_removed && self == Self::WhatIsWritten {
            return None;
        }
        let mut default = listed_value(table.defaults, path);
        // What a live object leaves out says nothing about what the cloud chose.
        if old.is_set().is_no() && self != Self::WhatIsWritten {
            default = default.or_else(|| listed_value(table.chosen, path));
        }
        let fallback = default.as_ref().map_or(Attr::ABSENT, |value| old.with_value(value));
        let old = if old.is_set().is_no() { fallback } else { old };
        let new = if is_removed { fallback } else { new };
        let absence_counts = default.is_some() || table.left_out == LeftOut::Empty || self == Self::Planned;
        let found = |wording: &str, certain| Some(Difference { path: path.into(), wording: wording.into(), certain });

        if new.is_unknown() || old.is_unknown() || new.is_template() || old.is_template() {
            let differs = new.differs_from(old);
            if differs.is_no() || self == Self::WhatIsRemoved {
                return None;
            }
            let is_certain = differs == Answer::Yes && new.is_masked();
            return if is_certain { found("changes", true) } else { found("may change", false) };
        }
        let is_one_sided = old.is_set().is_no() || new.is_set().is_no();
        let is_whole_block = is_one_sided && default.is_some() && table.left_out == LeftOut::Computed;
        if is_block(old) && is_block(new) && !is_whole_block {
            let is_plain_map = default.as_ref().and_then(Value::as_object).is_some_and(|map| map.is_empty());
            let left_out = if is_plain_map { LeftOut::Empty } else { table.left_out };
            return self.in_block(&Edits { left_out, ..*table }, path, old, new);
        }
        if self == Self::WhatIsRemoved && !is_removed || is_zero(old.json()) && is_zero(new.json()) {
            return None;
        }
        if new.is_set().is_no() {
            return if absence_counts { found("is removed", true) } else { None };
        }
        if old.is_set().is_no() {
            let value = shown(new).map_or(String::new(), |value| format!(" to {value}"));
            return found(&format!("is now set{value}"), absence_counts);
        }
        if old.json().is_array() && new.json().is_array() {
            if self.have_same_items(table, path, old, new) {
                return None;
            }
            if new.has_unknown_part()
                || old.items().chain(new.items()).any(|item| item.is_unknown() || item.is_template())
            {
                return found("may change", false);
            }
        }
        match (shown(old), shown(new)) {
            (Some(old), Some(new)) if new == old || is_respelled(table, &new, &old) => None,
            (Some(old), Some(new)) => found(&format!("goes from {old} to {new}"), true),
            _ => found("changes", true),
        }
    }

    fn in_block(self, table: &Edits, path: &str, old: Attr, new: Attr) -> Option<Difference> {
        let is_listed = old.json().is_array() || new.json().is_array();
        let block = if is_listed && !path.ends_with("[0]") { format!("{path}[0]") } else { path.into() };
        let (old, new) = (old.get("[0]"), new.get("[0]"));
        let added = new.entries().map(|(key, _)| key).chain(new.unknown_keys());
        let removed = old.entries().map(|(key, _)| key).filter(|key| new.json().get(key).is_none());
        let mut possible = None;
        for key in added.chain(removed) {
            let below = path::join(&block, &new.step_to(key));
            if table.rows().any(|(listed, _)| is_same_path(listed, &below)) {
                continue;
            }
            match self.difference(table, &below, old.entry(key), new.entry(key)) {
                Some(difference) if difference.certain => return Some(difference),
                difference => possible = possible.or(difference),
            }
        }
        possible
    }

    fn have_same_items(self, table: &Edits, path: &str, old: Attr, new: Attr) -> bool {
        let item = format!("{path}[0]");
        let are_same = |old: Attr, new: Attr| self.difference(table, &item, old, new).is_none();
        if old.items().len().max(new.items().len()) > MAX_UNORDERED {
            return old.items().len() == new.items().len() && old.items().zip(new.items()).all(|(a, b)| are_same(a, b));
        }
        let mut unmatched: Vec<_> = old.items().collect();
        for new in new.items() {
            let Some(position) = unmatched.iter().position(|old| are_same(*old, new)) else { return false };
            unmatched.remove(position);
        }
        unmatched.is_empty()
    }
}

fn listed_value(list: &[(&str, &str)], path: &str) -> Option<Value> {
    let (_, json) = list.iter().find(|(listed, _)| is_same_path(listed, path))?;
    serde_json::from_str(json).ok()
}

/// Whether this is an object, a list of one object, or nothing.
fn is_block(value: Attr) -> bool {
    match value.json() {
        Value::Null | Value::Object(_) => true,
        Value::Array(items) => matches!(items[..], [] | [Value::Object(_)]),
        _ => false,
    }
}

/// Whether two paths lead to one place, in snake or camel case, and with or without `[0]` on blocks.
fn is_same_path(one: &str, other: &str) -> bool {
    fn letters(path: &str) -> impl Iterator<Item = u8> {
        let names = path::steps(path).filter_map(|step| match step {
            Step::Field(name) | Step::Key(name) => Some(name),
            Step::Index(_) => None,
        });
        let letters = names.flat_map(|name| name.bytes().chain([b'.']));
        letters.filter(|letter| *letter != b'_').map(|letter| letter.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

/// A value as a message gives it. Only single words are shown, since a script may hold a secret.
fn shown(value: Attr) -> Option<String> {
    let text = match value.json() {
        Value::String(text) if text.is_empty() || text.contains(char::is_whitespace) => return None,
        Value::String(text) => text.clone(),
        Value::Number(number) => number.as_f64()?.to_string(),
        Value::Bool(flag) => flag.to_string(),
        Value::Array(_) => value.items().map(shown).collect::<Option<Vec<_>>>()?.join(", "),
        Value::Null | Value::Object(_) => return None,
    };
    if text.len() > MAX_SHOWN { None } else { Some(text) }
}

/// A cloud that computes values also gives them back in its own case, and with a version in full:
/// `1.33` stands for `v1.33.5`.
fn is_respelled(table: &Edits, wanted: &str, old: &str) -> bool {
    if table.left_out != LeftOut::Computed {
        return false;
    }
    let (short, full) = (wanted.trim_start_matches('v'), old.trim_start_matches('v'));
    let is_version = short.starts_with(|c: char| c.is_ascii_digit()) && short.contains('.');
    wanted.eq_ignore_ascii_case(old)
        || is_version && full.strip_prefix(short).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-']))
}
