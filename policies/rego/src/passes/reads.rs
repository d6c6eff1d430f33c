//! Finds the keys of `input` that a policy can read, so that the others need not be built.
//!
//! Most policies read only a plan's `resource_changes`, which is about a third of it.

use std::collections::BTreeSet;

use regorus::Value;

use crate::syntax::{Kind, Query, Term};

#[derive(Default)]
pub struct Reads {
    keys: BTreeSet<Value>,
    /// Whether `input` stands anywhere without a constant key.
    is_whole: bool,
}

impl Reads {
    pub fn add(&mut self, query: &Query) {
        query.visit_references(&mut |start, keys| {
            if let Kind::Input = start.kind {
                match keys.first().and_then(Term::as_constant) {
                    Some(key) => _ = self.keys.insert(key.clone()),
                    None => self.is_whole = true,
                }
            }
        });
    }

    pub fn includes(&self, key: &Value) -> bool {
        self.is_whole || self.keys.contains(key)
    }
}
