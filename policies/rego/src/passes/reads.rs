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
        for term in query.terms() {
            self.add_term(term);
        }
    }

    fn add_term(&mut self, term: &Term) {
        let (start, keys) = term.start_and_keys();
        if let Kind::Input = start.kind {
            match keys.first().and_then(Term::as_constant) {
                Some(key) => self.keys.extend([key.clone()]),
                None => self.is_whole = true,
            }
        }
        for part in start.parts.iter().chain(keys).chain(start.query().into_iter().flat_map(Query::terms)) {
            self.add_term(part);
        }
    }

    pub fn includes(&self, key: &Value) -> bool {
        self.is_whole || self.keys.contains(key)
    }
}
