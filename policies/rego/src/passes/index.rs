//! Lets the machine group the results of a comprehension that would run again for each value of a variable.
//!
//! In `[r | r := input.all[_]; r.name == name]`, the body can bind `name` itself. So one run gives the results for
//! every name. Without this, grouping the resources of a plan takes the square of their number. OPA does the same.

use super::order::{Bound, binds, variables};
use crate::machine::{Grouped, Routine};
use crate::syntax::{Function, Kind, Query, Statement, Term};

pub fn comprehensions(query: &mut Query, grouped: &mut Vec<Grouped>) {
    let is_function = !query.parameters.is_empty();
    index(query, Bound::new(), is_function, grouped);
}

fn index(query: &mut Query, mut outer: Bound, mut repeats: bool, grouped: &mut Vec<Grouped>) {
    outer.extend(variables(&query.parameters));
    for statement in &mut query.body {
        if repeats && statement.with.is_empty() {
            for part in &mut statement.term.parts {
                group(part, &outer, grouped);
            }
        }
        repeats |= iterates(&statement.term, &outer);
        let inner_repeats = repeats || matches!(statement.term.kind, Kind::Every(_));
        for inner in statement.term.outermost_queries() {
            index(inner, outer.clone(), inner_repeats, grouped);
        }
        outer.extend(variables([&statement.term]));
    }
}

/// Turns a comprehension into a lookup, if it can be grouped.
fn group(term: &mut Term, outer: &Bound, grouped: &mut Vec<Grouped>) {
    let place = term.place;
    let Kind::Comprehension(collection, query) = &term.kind else { return };
    let keys: Bound = variables(query.terms()).intersection(outer).copied().collect();
    if !binds_its_own_keys(query, &keys, outer) {
        return;
    }
    let keys: Vec<_> = keys.into_iter().map(|key| Term::leaf(place, Kind::Variable(key))).collect();
    let (mut one, mut all) = (Query { parameters: keys.clone(), ..Query::clone(query) }, Query::clone(query));
    all.output = Term::new(place, Kind::Array, vec![Term::new(place, Kind::Array, keys.clone()), all.output]);
    comprehensions(&mut one, grouped);
    comprehensions(&mut all, grouped);
    grouped.push(Grouped { collection: *collection, one: Routine::in_order(one), all: Routine::in_order(all) });
    *term = Term::new(place, Kind::Call(Function::Grouped(grouped.len() - 1)), keys);
}

fn binds_its_own_keys(query: &Query, keys: &Bound, outer: &Bound) -> bool {
    let own = variables(query.terms());
    let mut bound = Bound::new();
    for statement in &query.body {
        // A key that only picks from a collection is a quick lookup as it is, and would become a loop.
        if reads_outer_variable_within(statement, outer) || picks_by(&statement.term, keys, &bound) {
            return false;
        }
        let mut statement = statement.clone();
        if let Kind::Compare = statement.term.kind {
            statement.term.kind = Kind::Unify;
        }
        match binds(&statement, &bound, &own) {
            Ok(new) => bound.extend(new),
            Err(_) => return false,
        }
    }
    true
}

fn reads_outer_variable_within(statement: &Statement, outer: &Bound) -> bool {
    let mut is_found = false;
    statement.term.visit(&mut |term| {
        for inner in term.query().into_iter().flat_map(Query::terms) {
            inner.visit_deeply(&mut |part| is_found |= matches!(part.kind, Kind::Variable(it) if outer.contains(&it)));
        }
    });
    is_found
}

fn picks_by(term: &Term, keys: &Bound, bound: &Bound) -> bool {
    in_keys(term).iter().any(|variable| keys.contains(variable) && !bound.contains(variable))
}

fn iterates(term: &Term, bound: &Bound) -> bool {
    !in_keys(term).is_subset(bound)
}

/// The variables in the keys of a term's references.
fn in_keys(term: &Term) -> Bound {
    let mut found = Bound::new();
    term.visit(&mut |part| found.extend(variables(part.start_and_keys().1)));
    found
}
