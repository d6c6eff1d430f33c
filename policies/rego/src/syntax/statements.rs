//! Reads the statements of a body.

use super::cursor::Cursor;
use super::{Kind, Place, Query, Result, Statement, Term, With};

impl Cursor<'_> {
    /// The statements up to `closing`.
    pub fn body(&mut self, closing: &str) -> Result<Vec<Statement>> {
        let mut body = vec![self.statement()?];
        loop {
            let is_separated = self.take(";") || self.starts_line();
            if self.take(closing) {
                return Ok(body);
            }
            if !is_separated {
                return self.expected(&format!("a new line, `;` or `{closing}`"));
            }
            body.push(self.statement()?);
        }
    }

    pub fn statement(&mut self) -> Result<Statement> {
        let place = self.place;
        let is_negated = self.take_keyword("not");
        let term = if !is_negated && self.take_keyword("some") {
            self.some(place)?
        } else if !is_negated && self.sees_every() {
            self.every(place)?
        } else {
            self.condition()?
        };
        Ok(Statement { term, is_negated, with: self.modifiers()? })
    }

    pub fn modifiers(&mut self) -> Result<Vec<With>> {
        let mut modifiers = Vec::new();
        while self.take_keyword("with") {
            let target = self.term()?;
            if !self.take_keyword("as") {
                return self.expected("`as`");
            }
            modifiers.push(With { target, value: self.expression()? });
        }
        Ok(modifiers)
    }

    fn condition(&mut self) -> Result<Term> {
        let left = self.expression()?;
        let kind = if self.take(":=") {
            Kind::Assign
        } else if self.take("=") {
            Kind::Unify
        } else {
            return Ok(left);
        };
        Ok(Term::new(left.place, kind, vec![left, self.expression()?]))
    }

    fn some(&mut self, place: Place) -> Result<Term> {
        let names = self.names()?;
        if self.sees_keyword("in") {
            let (mut parts, collection) = self.in_collection(names)?;
            parts.push(collection);
            return Ok(Term::new(place, Kind::SomeIn, parts));
        }
        if names.iter().any(|name| !matches!(name.kind, Kind::Name(_))) {
            return self.expected("`in`");
        }
        Ok(Term::new(place, Kind::Declare, names))
    }

    /// In Rego v0, `every` may be the name of a variable.
    fn sees_every(&self) -> bool {
        let mut ahead = *self;
        ahead.take_keyword("every") && !ahead.starts_line() && !ahead.word().is_empty()
    }

    fn every(&mut self, place: Place) -> Result<Term> {
        self.take_keyword("every");
        let names = self.names()?;
        let (parameters, collection) = self.in_collection(names)?;
        self.require("{")?;
        let query = Query { parameters, body: self.body("}")?, output: Term::constant(place, true) };
        Ok(Term::new(place, Kind::Every(Box::new(query)), vec![collection]))
    }

    fn names(&mut self) -> Result<Vec<Term>> {
        let mut names = vec![self.term()?];
        while self.take(",") {
            names.push(self.term()?);
        }
        Ok(names)
    }

    /// The key and the value before `in`, and the collection after it.
    fn in_collection(&mut self, mut names: Vec<Term>) -> Result<(Vec<Term>, Term)> {
        if names.len() > 2 || !self.take_keyword("in") {
            return self.expected("`in`, after a value or a key and a value");
        }
        if names.len() == 1 {
            names.insert(0, Term::leaf(names[0].place, Kind::Name("_".into())));
        }
        Ok((names, self.operand_of_in()?))
    }
}
