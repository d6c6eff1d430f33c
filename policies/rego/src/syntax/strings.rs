//! Reads strings: `"a"`, `` `a` `` and the templates `$"a {x}"`.

use super::cursor::Cursor;
use super::{Collection, Kind, Place, Query, Result, Statement, Term};

const NOT_CLOSED: &str = "this string is not closed";

impl Cursor<'_> {
    pub fn string(&mut self) -> Result<Term> {
        let (place, rest) = (self.place, self.rest());
        let quote = rest.as_bytes()[0];
        let Some(length) = length_of_text(&rest[1..], quote, &[quote]) else { return place.mistake(NOT_CLOSED) };
        self.advance(length + 2);
        text(place, &rest[1..=length], quote)
    }

    pub fn template(&mut self) -> Result<Term> {
        let place = self.place;
        let quote = self.rest().as_bytes()[1];
        let (mut parts, mut opening) = (Vec::new(), "$\"".len());
        loop {
            let rest = &self.rest()[opening..];
            let Some(length) = length_of_text(rest, quote, &[quote, b'{']) else { return place.mistake(NOT_CLOSED) };
            parts.push(text(place, &unescape_braces(&rest[..length], quote), quote)?);
            self.advance(opening + length + 1);
            if rest.as_bytes()[length] == quote {
                return Ok(Term::builtin(
                    place,
                    "internal.template_string",
                    vec![Term::new(place, Kind::Array, parts)],
                ));
            }
            let (value, with) = (self.expression()?, self.modifiers()?);
            parts.push(values_of(Statement { term: value, is_negated: false, with }));
            if !self.sees("}") {
                return self.expected("`}`");
            }
            opening = "}".len();
        }
    }
}

/// `{x | x = term}`, by which a template and `print` get an empty set for what is undefined.
pub fn values_of(mut statement: Statement) -> Term {
    let place = statement.term.place;
    // No policy can write this name.
    let output = Term::leaf(place, Kind::Name("<value>".into()));
    statement.term = Term::new(place, Kind::Assign, vec![output.clone(), statement.term]);
    let query = Query { parameters: Vec::new(), body: vec![statement], output };
    Term::leaf(place, Kind::Comprehension(Collection::Set, Box::new(query)))
}

/// The bytes before the first of `ends` that no backslash escapes.
fn length_of_text(rest: &str, quote: u8, ends: &[u8]) -> Option<usize> {
    let (bytes, mut at) = (rest.as_bytes(), 0);
    while !ends.contains(bytes.get(at)?) {
        let next_is_an_escaped_brace = ends.contains(&b'{') && bytes.get(at + 1) == Some(&b'{');
        match bytes[at] {
            b'\n' if quote == b'"' => return None,
            b'\\' if quote == b'"' || next_is_an_escaped_brace => at += 2,
            _ => at += 1,
        }
    }
    Some(at)
}

fn unescape_braces(written: &str, quote: u8) -> String {
    if quote == b'`' {
        return written.replace("\\{", "{");
    }
    written.split("\\\\").map(|piece| piece.replace("\\{", "{")).collect::<Vec<_>>().join("\\\\")
}

fn text(place: Place, written: &str, quote: u8) -> Result<Term> {
    if quote == b'`' || !written.contains('\\') {
        return Ok(Term::constant(place, written));
    }
    match serde_json::from_str::<String>(&format!("\"{written}\"")) {
        Ok(text) => Ok(Term::constant(place, text)),
        Err(_) => place.mistake("this string has an escape that Rego lacks; write a pattern between backticks"),
    }
}
