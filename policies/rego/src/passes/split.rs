//! Splits `[x, 1] = [2, y]` into `x = 2; 1 = y`, and objects likewise, so that `=` binds on one side at a time.

use crate::syntax::{Kind, Query, Statement, Term, With};

pub fn pairs(query: &mut Query) {
    for mut statement in std::mem::take(&mut query.body) {
        statement.term.outermost_queries().into_iter().for_each(pairs);
        if statement.is_negated {
            query.body.push(statement);
        } else {
            split(statement.term, &statement.with, &mut query.body);
        }
    }
}

fn split(term: Term, with: &[With], body: &mut Vec<Statement>) {
    let pairs = match (&term.kind, &term.parts[..]) {
        (Kind::Unify, [left, right]) if left.parts.len() == right.parts.len() => matching_parts(left, right),
        _ => None,
    };
    let Some(pairs) = pairs else { return body.push(Statement { term, is_negated: false, with: with.to_vec() }) };
    for (left, right) in pairs {
        split(Term::new(left.place, Kind::Unify, vec![left.clone(), right.clone()]), with, body);
    }
}

fn matching_parts<'a>(left: &'a Term, right: &'a Term) -> Option<Vec<(&'a Term, &'a Term)>> {
    match (&left.kind, &right.kind) {
        (Kind::Array, Kind::Array) => Some(left.parts.iter().zip(&right.parts).collect()),
        (Kind::Object, Kind::Object) => {
            let pair = |entry: &'a [Term]| {
                let key = entry[0].as_constant()?;
                let other = right.parts.chunks(2).find(|other| other[0].as_constant() == Some(key))?;
                Some((&entry[1], &other[1]))
            };
            left.parts.chunks(2).map(pair).collect()
        }
        _ => None,
    }
}
