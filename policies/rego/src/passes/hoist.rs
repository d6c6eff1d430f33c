//! Gives nested calls, references and comprehensions a statement of their own, before the one that held them.
//!
//! This decides what `not` covers. `not f(input.x)` becomes `a = input.x; not f(a)`, so if `input.x` is undefined
//! the rule stops, as in OPA. Calls go before the statements are ordered and the rest after, since only a call may
//! bind a variable from inside a `not`.

use super::Variables;
use crate::syntax::{Kind, Query, Statement, Term, With};

/// Also moves what the output and each `with` compute into the body.
pub fn calls(query: &mut Query, variables: &mut Variables) {
    let mut hoister = Hoister { variables, body: Vec::new(), wanted: is_call };
    let mut statements = std::mem::take(&mut query.body);
    if query.output.as_constant().is_none() {
        statements.push(Statement::of(hoister.assignment(&mut query.output)));
    }
    for mut statement in statements {
        for With { value, .. } in &mut statement.with {
            if !matches!(value.kind, Kind::Constant(_) | Kind::Variable(_) | Kind::Function(_)) {
                let mut assignment = hoister.assignment(value);
                hoister.within(&mut assignment, &[]);
                hoister.body.push(Statement::of(assignment));
            }
        }
        hoister.within(&mut statement.term, &statement.with);
        hoister.body.push(statement);
    }
    query.body = hoister.body;
    for inner in query.body.iter_mut().flat_map(|statement| statement.term.outermost_queries()) {
        calls(inner, variables);
    }
}

pub fn references(query: &mut Query, variables: &mut Variables) {
    let mut hoister = Hoister { variables, body: Vec::new(), wanted: is_reference_or_comprehension };
    for mut statement in std::mem::take(&mut query.body) {
        let Statement { term, with, .. } = &mut statement;
        match term.kind {
            Kind::Unify | Kind::Compare => term.parts.iter_mut().for_each(|side| hoister.within(side, with)),
            _ => hoister.within(term, with),
        }
        hoister.body.push(statement);
    }
    query.body = hoister.body;
    for inner in query.body.iter_mut().flat_map(|statement| statement.term.outermost_queries()) {
        references(inner, variables);
    }
}

fn is_call(term: &Term) -> bool {
    matches!(term.kind, Kind::Call(_))
}

fn is_reference_or_comprehension(term: &Term) -> bool {
    matches!(term.kind, Kind::Reference | Kind::Input | Kind::Data | Kind::Comprehension(..))
}

struct Hoister<'a> {
    variables: &'a mut Variables,
    body: Vec<Statement>,
    wanted: fn(&Term) -> bool,
}

impl Hoister<'_> {
    /// Puts a new variable in the place of `term`, and returns `term = variable`.
    fn assignment(&mut self, term: &mut Term) -> Term {
        let variable = self.variables.fresh(term.place);
        let kind = if is_call(term) { Kind::Output } else { Kind::Unify };
        Term::new(term.place, kind, vec![std::mem::replace(term, variable.clone()), variable])
    }

    fn within(&mut self, term: &mut Term, with: &[With]) {
        let starts_at_root =
            matches!(term.kind, Kind::Reference) && matches!(term.parts[0].kind, Kind::Input | Kind::Data);
        let keeps_first = starts_at_root || matches!(term.kind, Kind::Output);
        for (at, part) in term.parts.iter_mut().enumerate() {
            if at == 0 && keeps_first {
                self.within(part, with);
            } else {
                self.hoist(part, with);
            }
        }
    }

    fn hoist(&mut self, term: &mut Term, with: &[With]) {
        self.within(term, with);
        if (self.wanted)(term) {
            let term = self.assignment(term);
            self.body.push(Statement { term, is_negated: false, with: with.to_vec() });
        }
    }
}
