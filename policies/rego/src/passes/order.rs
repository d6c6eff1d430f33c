//! Puts each statement after those that bind the variables it needs, and refuses a variable that nothing binds.
//!
//! OPA calls such a variable unsafe. Run anyway, its rule would never fire, which would read as a pass.

use std::collections::BTreeSet;

use crate::source::Source;
use crate::syntax::{Kind, Query, Result, Statement, Term, Variable};

pub type Bound = BTreeSet<Variable>;

pub fn by_need(query: &mut Query, source: &Source) -> Result<()> {
    order(query, Bound::new(), source)
}

fn order(query: &mut Query, mut bound: Bound, source: &Source) -> Result<()> {
    bound.extend(variables(&query.parameters));
    let own = variables(query.terms());
    let mut waiting = std::mem::take(&mut query.body);
    while !waiting.is_empty() {
        let placed = query.body.len();
        for mut statement in std::mem::take(&mut waiting) {
            let Ok(new) = binds(&statement, &bound, &own) else {
                waiting.push(statement);
                continue;
            };
            bound.extend(new);
            for inner in statement.term.outermost_queries() {
                order(inner, bound.clone(), source)?;
            }
            query.body.push(statement);
        }
        if query.body.len() == placed {
            // The variables that the passes made have a lower claim to be the cause than one that was written.
            let unbound = waiting.iter().filter_map(|statement| binds(statement, &bound, &own).err());
            let place =
                unbound.min_by_key(|(variable, _)| *variable).map_or(query.output.place, |(_, term)| term.place);
            return place.mistake(format!("`{}` is unsafe: nothing gives it a value", source.word(place)));
        }
    }
    Ok(())
}

/// The variables that a statement binds, or one that it has to wait for.
/// A comprehension shares with its query the variables in `own`, and has the others to itself.
pub fn binds<'a>(statement: &'a Statement, bound: &Bound, own: &Bound) -> Result<Vec<Variable>, (Variable, &'a Term)> {
    let mut binder = Binder { bound, own, new: Vec::new(), may_bind: false };
    for with in &statement.with {
        binder.evaluate(&with.value)?;
    }
    binder.may_bind = !statement.is_negated;
    let term = &statement.term;
    binder.iterate(term)?;
    if let (Kind::Unify | Kind::Output, [left, right]) = (&term.kind, &term.parts[..]) {
        if binder.require(left).is_ok() {
            binder.bind(right);
        } else if binder.require(right).is_ok() {
            binder.bind(left);
        }
    }
    binder.require(term)?;
    Ok(binder.new)
}

/// The variables of some terms, without those that stand only in their comprehensions.
pub fn variables<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Bound {
    let mut found = Bound::new();
    for term in terms {
        term.visit(&mut |part| {
            if let Kind::Variable(variable) = part.kind {
                found.insert(variable);
            }
        });
    }
    found
}

struct Binder<'a> {
    bound: &'a Bound,
    own: &'a Bound,
    new: Vec<Variable>,
    may_bind: bool,
}

impl Binder<'_> {
    fn has(&self, variable: Variable) -> bool {
        self.bound.contains(&variable) || self.new.contains(&variable)
    }

    fn evaluate<'t>(&mut self, term: &'t Term) -> Result<(), (Variable, &'t Term)> {
        self.iterate(term)?;
        self.require(term)
    }

    /// A reference binds the variables in its keys, by trying each key of the collection.
    fn iterate<'t>(&mut self, term: &'t Term) -> Result<(), (Variable, &'t Term)> {
        for part in &term.parts {
            self.iterate(part)?;
        }
        if let Kind::Comprehension(..) = term.kind {
            self.require(term)?;
        }
        if let Kind::Reference = term.kind {
            self.require(&term.parts[0])?;
            term.parts[1..].iter().for_each(|key| self.bind(key));
        }
        Ok(())
    }

    fn bind(&mut self, pattern: &Term) {
        match pattern.kind {
            Kind::Variable(variable) if self.may_bind && !self.has(variable) => self.new.push(variable),
            _ => pattern.pattern_parts().for_each(|part| self.bind(part)),
        }
    }

    fn require<'t>(&self, term: &'t Term) -> Result<(), (Variable, &'t Term)> {
        let mut missing = None;
        term.visit_deeply(&mut |part| {
            if let Kind::Variable(variable) = part.kind
                && self.own.contains(&variable)
                && !self.has(variable)
                && missing.is_none_or(|(first, _)| variable < first)
            {
                missing = Some((variable, part));
            }
        });
        missing.map_or(Ok(()), Err)
    }
}
