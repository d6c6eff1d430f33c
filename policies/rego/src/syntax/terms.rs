//! Reads what has a value: operators, references, calls and collections.

use regorus::Value;

use super::cursor::Cursor;
use super::{Collection, Function, Kind, Place, Query, Result, Statement, Term};

/// Each with its builtin, and how tightly it binds. `in` binds least.
const OPERATORS: [(&str, &str, u8); 13] = [
    ("==", "equal", 1),
    ("!=", "neq", 1),
    ("<=", "lte", 1),
    (">=", "gte", 1),
    ("<", "lt", 1),
    (">", "gt", 1),
    ("|", "or", 2),
    ("&", "and", 3),
    ("+", "plus", 4),
    ("-", "minus", 4),
    ("*", "mul", 5),
    ("/", "div", 5),
    ("%", "rem", 5),
];

impl Cursor<'_> {
    pub fn expression(&mut self) -> Result<Term> {
        let first = self.operand_of_in()?;
        let with_key = |cursor: &mut Self| {
            cursor.require(",")?;
            let value = cursor.operand_of_in()?;
            if cursor.take_keyword("in") { Ok(value) } else { cursor.expected("`in`") }
        };
        if self.sees(",")
            && let Ok(value) = self.attempt(with_key)
        {
            let member = Term::builtin(first.place, "internal.member_3", vec![first, value, self.operand_of_in()?]);
            return self.memberships(member);
        }
        self.memberships(first)
    }

    pub fn operand_of_in(&mut self) -> Result<Term> {
        let first = self.term()?;
        self.operations(first, 0, true)
    }

    fn memberships(&mut self, mut left: Term) -> Result<Term> {
        while self.take_keyword("in") {
            left = Term::builtin(left.place, "internal.member_2", vec![left, self.operand_of_in()?]);
        }
        Ok(left)
    }

    /// Takes the operators after `left` that bind tighter than `floor`.
    fn operations(&mut self, mut left: Term, floor: u8, bar_is_union: bool) -> Result<Term> {
        while let Some(&(symbol, name, strength)) = OPERATORS.iter().find(|(symbol, ..)| self.sees(symbol))
            && strength > floor
            && (bar_is_union || symbol != "|")
        {
            self.advance(symbol.len());
            let right = self.term()?;
            left = Term::builtin(left.place, name, vec![left, self.operations(right, strength, bar_is_union)?]);
        }
        Ok(left)
    }

    /// An expression in a list, where a comma starts the next one.
    fn item(&mut self) -> Result<Term> {
        let first = self.operand_of_in()?;
        self.memberships(first)
    }

    /// The items up to `closing`, after any that were read already.
    pub fn items(&mut self, mut items: Vec<Term>, closing: &str) -> Result<Vec<Term>> {
        while self.has_more(items.is_empty(), closing)? {
            items.push(self.item()?);
        }
        Ok(items)
    }

    fn has_more(&mut self, is_first: bool, closing: &str) -> Result<bool> {
        let has_comma = self.take(",");
        if self.take(closing) {
            return Ok(false);
        }
        if is_first || has_comma { Ok(true) } else { self.expected(&format!("`,` or `{closing}`")) }
    }

    pub fn term(&mut self) -> Result<Term> {
        let mut term = self.simple_term()?;
        loop {
            term = self.keys(term)?;
            if !self.touches("(") {
                return Ok(term);
            }
            let Some(path) = term.written_path() else { return term.place.mistake("this is not a function's name") };
            self.advance(1);
            term = Term::new(term.place, Kind::Call(Function::Named(path)), self.items(Vec::new(), ")")?);
        }
    }

    /// Takes each `.key` and `[key]` after a term.
    pub fn keys(&mut self, mut term: Term) -> Result<Term> {
        loop {
            let key = if self.touches(".") {
                self.advance(1);
                Term::constant(self.place, self.take_word()?)
            } else if self.touches("[") {
                self.key_in_brackets()?
            } else {
                return Ok(term);
            };
            term = term.indexed([key]);
        }
    }

    pub fn key_in_brackets(&mut self) -> Result<Term> {
        self.require("[")?;
        let key = self.expression()?;
        self.require("]")?;
        Ok(key)
    }

    fn simple_term(&mut self) -> Result<Term> {
        let place = self.place;
        match self.rest().as_bytes() {
            [b'"' | b'`', ..] => return self.string(),
            [b'$', b'"' | b'`', ..] => return self.template(),
            [b'0'..=b'9' | b'.', ..] | [b'-', b'0'..=b'9' | b'.', ..] => return self.number(),
            [b'[', ..] => return self.array(),
            [b'{', ..] => return self.set_or_object(),
            _ => {}
        }
        if self.take("-") {
            return Ok(Term::builtin(place, "minus", vec![Term::constant(place, 0), self.term()?]));
        }
        if self.take("(") {
            let inner = self.expression()?;
            self.require(")")?;
            return Ok(inner);
        }
        if self.take("set()") {
            return Ok(Term::constant(place, Value::new_set()));
        }
        for (word, value) in [("true", Value::Bool(true)), ("false", Value::Bool(false)), ("null", Value::Null)] {
            if self.take_keyword(word) {
                return Ok(Term::constant(place, value));
            }
        }
        if self.word().is_empty() {
            return self.expected("a value");
        }
        Ok(Term::leaf(place, Kind::Name(self.take_name()?.into())))
    }

    fn number(&mut self) -> Result<Term> {
        let (place, bytes) = (self.place, self.rest().as_bytes());
        let belongs = |at: usize| match bytes[at] {
            b'-' | b'+' => at == 0 || bytes[at - 1].eq_ignore_ascii_case(&b'e'),
            byte => byte.is_ascii_alphanumeric() || byte == b'.',
        };
        let length = (0..bytes.len()).take_while(|at| belongs(*at)).count();
        let Ok(value) = Value::from_numeric_string(&self.rest()[..length]) else { return self.expected("a number") };
        self.advance(length);
        Ok(Term::constant(place, value))
    }

    fn array(&mut self) -> Result<Term> {
        let place = self.place;
        self.advance(1);
        let mut items = Vec::new();
        if !self.sees("]") && !self.sees(",") {
            match self.first_item("]")? {
                (output, Some(body)) => return Ok(comprehension(place, Collection::Array, output, body)),
                (first, None) => items.push(first),
            }
        }
        Ok(Term::collection(place, Kind::Array, self.items(items, "]")?))
    }

    fn set_or_object(&mut self) -> Result<Term> {
        let place = self.place;
        self.advance(1);
        if self.take("}") {
            return Ok(Term::constant(place, Value::new_object()));
        }
        if self.sees(",") {
            return Ok(Term::collection(place, Kind::Set, self.items(Vec::new(), "}")?));
        }
        let first = match self.first_item("}")? {
            (output, Some(body)) => return Ok(comprehension(place, Collection::Set, output, body)),
            (first, None) => first,
        };
        if !self.take(":") {
            return Ok(Term::collection(place, Kind::Set, self.items(vec![first], "}")?));
        }
        let (value, body) = self.first_item("}")?;
        let mut parts = vec![first, value];
        if let Some(body) = body {
            return Ok(comprehension(place, Collection::Object, Term::new(place, Kind::Array, parts), body));
        }
        while self.has_more(false, "}")? {
            parts.push(self.item()?);
            self.require(":")?;
            parts.push(self.item()?);
        }
        Ok(Term::collection(place, Kind::Object, parts))
    }

    /// The first item of a collection, with the body after it if this is a comprehension.
    /// As in OPA, `[a | b]` is a comprehension, while `[a | b, c]` and `[a & b | c]` hold a union.
    fn first_item(&mut self, closing: &str) -> Result<(Term, Option<Vec<Statement>>)> {
        let start = *self;
        let first = self.term()?;
        let end_of_first = self.place.offset;
        let first = self.operations(first, 0, false)?;
        if !self.sees("|") {
            return Ok((self.memberships(first)?, None));
        }
        let as_union = |cursor: &mut Self| {
            *cursor = start;
            let union = cursor.item()?;
            let is_whole = cursor.sees(",") || cursor.sees(closing) || cursor.sees(":") && !cursor.sees(":=");
            if is_whole { Ok((union, None)) } else { cursor.expected("`,`") }
        };
        if self.place.offset != end_of_first
            && let Ok(union) = self.attempt(as_union)
        {
            return Ok(union);
        }
        self.advance(1);
        match self.body(closing) {
            Ok(body) => Ok((first, Some(body))),
            Err(mistake) if self.sees(",") || self.sees(":") => self.attempt(as_union).map_err(|_| mistake),
            Err(mistake) => Err(mistake),
        }
    }
}

fn comprehension(place: Place, collection: Collection, output: Term, body: Vec<Statement>) -> Term {
    Term::leaf(place, Kind::Comprehension(collection, Box::new(Query { parameters: Vec::new(), body, output })))
}
