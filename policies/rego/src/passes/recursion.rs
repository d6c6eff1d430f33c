//! Refuses a rule that depends on itself, as OPA does, whether or not an input leads there.

use std::collections::BTreeMap;

use crate::rules::{ROOT, Rules};
use crate::syntax::{Function, Kind, Place, Query, Result, Term, dotted};

/// For each node of the tree of rules, the nodes that its rules read, and where.
pub struct Dependencies(Vec<BTreeMap<usize, Place>>);

#[derive(Clone, Copy, PartialEq)]
enum Search {
    NotStarted,
    Running,
    Finished,
}

impl Dependencies {
    pub fn new(rules: &Rules) -> Self {
        Self(vec![BTreeMap::new(); rules.nodes.len()])
    }

    pub fn add(&mut self, rules: &Rules, node: usize, query: &Query) {
        query.visit_references(&mut |start, keys| {
            let mut depend_on = |read| _ = self.0[node].insert(read, start.place);
            match start.kind {
                Kind::Data => reach(rules, ROOT, keys, &mut depend_on),
                Kind::Call(Function::Rule(read)) | Kind::Function(Function::Rule(read)) => depend_on(read),
                _ => {}
            }
        });
    }

    pub fn refuse_recursion(&self, rules: &Rules) -> Result<()> {
        let mut searches = vec![Search::NotStarted; self.0.len()];
        (0..self.0.len()).try_for_each(|node| self.search(rules, node, &mut searches))
    }

    fn search(&self, rules: &Rules, node: usize, searches: &mut [Search]) -> Result<()> {
        if searches[node] == Search::Finished {
            return Ok(());
        }
        searches[node] = Search::Running;
        for (read, place) in &self.0[node] {
            if searches[*read] == Search::Running {
                let name = dotted(&rules.nodes[*read].path);
                return place.mistake(format!("`{name}` depends on itself here, and Rego has no recursion"));
            }
            self.search(rules, *read, searches)?;
        }
        searches[node] = Search::Finished;
        Ok(())
    }
}

/// Each rule that a reference may read. A key that is not a constant may be any.
fn reach(rules: &Rules, at: usize, keys: &[Term], found: &mut impl FnMut(usize)) {
    let node = &rules.nodes[at];
    if node.shape.is_some() {
        found(at);
    }
    let rest = keys.get(1..).unwrap_or_default();
    match keys.first().and_then(Term::as_constant) {
        Some(key) => node.children.get(key).into_iter().for_each(|child| reach(rules, *child, rest, found)),
        None => node.children.values().for_each(|child| reach(rules, *child, rest, found)),
    }
}
