//! Reads a file: its package, imports and rules.

use super::cursor::Cursor;
use super::{Head, Kind, Module, Path, Place, Query, Result, Rule, Statement, Term, constants, dotted};

/// What tells Rego v1 from v0.
#[derive(Default)]
struct Dialect {
    imports_keywords: bool,
    first_if: Option<Place>,
    has_body_without_if: bool,
}

pub fn parse(file: usize, text: &str) -> Result<Module> {
    let mut cursor = Cursor::new(file, text);
    let (place, comments) = (cursor.place, 0..cursor.place.offset);
    if !cursor.take_keyword("package") {
        return cursor.expected("`package`");
    }
    let package = cursor.constant_path()?;
    let mut module = Module { package, place, comments, imports: Vec::new(), rules: Vec::new() };
    let mut dialect = Dialect::default();
    while !cursor.rest().is_empty() {
        if cursor.take_keyword("import") {
            module.imports.extend(cursor.import(&mut dialect)?);
        } else if !cursor.take(";") {
            cursor.rule(&mut module.rules, &mut dialect)?;
        }
    }
    match dialect {
        Dialect { first_if: Some(place), has_body_without_if: true, imports_keywords: false } => {
            place.mistake("this file mixes Rego v1 and v0; write `if` before every body")
        }
        _ => Ok(module),
    }
}

impl Cursor<'_> {
    fn reference(&mut self) -> Result<Term> {
        let first = Term::leaf(self.place, Kind::Name(self.take_name()?.into()));
        // Only here may a space come before a bracket.
        let keys = if self.sees("[") { vec![self.key_in_brackets()?] } else { Vec::new() };
        self.keys(first.indexed(keys))
    }

    fn constant_path(&mut self) -> Result<Path> {
        let reference = self.reference()?;
        reference.written_path().map_or_else(|| reference.place.mistake("this path cannot hold a variable"), Ok)
    }

    fn import(&mut self, dialect: &mut Dialect) -> Result<Option<(String, Term)>> {
        let place = self.place;
        let path = self.constant_path()?;
        let start = match dotted(&path[..1]).as_str() {
            "data" => Kind::Data,
            "input" => Kind::Input,
            "future" | "rego" => {
                dialect.imports_keywords = true;
                return self.feature(place, &dotted(&path)).map(|()| None);
            }
            _ => return place.mistake("an import starts with `data` or `input`"),
        };
        let name = if self.take_keyword("as") { self.take_name()?.into() } else { dotted(&path[path.len() - 1..]) };
        let keys = path.into_iter().skip(1).map(|key| Term::constant(place, key));
        Ok(Some((name, Term::leaf(place, start).indexed(keys))))
    }

    /// An import that is not known may change what the file means, as `future.keywords.not` does.
    fn feature(&self, place: Place, name: &str) -> Result<()> {
        let keyword = name.strip_prefix("future.keywords");
        if name == "rego.v1" || matches!(keyword, Some("" | ".contains" | ".every" | ".if" | ".in")) {
            return Ok(());
        }
        place.mistake(format!("poolguard does not have `{name}`"))
    }

    /// Adds a rule, or one for each body of `head { a } { b }`.
    fn rule(&mut self, rules: &mut Vec<Rule>, dialect: &mut Dialect) -> Result<()> {
        let (place, comments) = (self.place, self.end_of_previous..self.place.offset);
        let is_default = self.take_keyword("default");
        let (written, start) = (self.rest(), self.place.offset);
        let reference = self.reference()?;
        let name = written[..self.end_of_previous - start].split('[').next().unwrap_or_default().trim_end().into();
        let mut keys = reference.start_and_keys().1.to_vec();
        let has_parentheses = self.take("(");
        let parameters = if has_parentheses { self.items(Vec::new(), ")")? } else { Vec::new() };

        let mut is_member = !has_parentheses && self.take_keyword("contains");
        let mut value = if is_member { Some(self.expression()?) } else { self.assigned_value()? };
        // In Rego v0, `p[x] { ... }` is what v1 writes as `p contains x if { ... }`.
        if value.is_none() && keys.len() == 1 && !has_parentheses && !self.sees_keyword("if") {
            (is_member, value) = (true, keys.pop());
        }
        let body = self.rule_body(dialect)?;
        if value.is_none() && body.is_none() && !has_parentheses {
            return self.expected("`if`, `contains` or `:=`");
        }

        let fixed = keys.iter().take_while(|key| key.as_constant().is_some()).count();
        let mut outputs = keys.split_off(fixed);
        let first = reference.start_and_keys().0.written_path();
        let path = [first, constants(&keys)].into_iter().flatten().flatten().collect();
        let mut output = value.unwrap_or(Term::constant(place, true));
        let head = match (outputs.is_empty(), parameters.len()) {
            (true, arity) if is_default && !is_member && body.is_none() && is_literal(&output) => {
                Head::Default { arity }
            }
            _ if is_default => return place.mistake("a default has a fixed name and a literal value, and no body"),
            (true, 0) if is_member => Head::Member,
            (true, 0) => Head::Value,
            (true, arity) => Head::Function { arity },
            (false, 0) => {
                outputs.push(output);
                output = Term::new(place, Kind::Array, outputs);
                Head::Entry { is_member }
            }
            (false, _) => return place.mistake("a function's name cannot hold a variable"),
        };

        let mut query = Query { parameters, body: body.unwrap_or_default(), output };
        let mut rule = Rule { place, comments, name, path, head, branches: Vec::new() };
        loop {
            rule.branches = self.else_branches(&query, head, dialect)?;
            if query.body.is_empty() || !self.take("{") {
                rule.branches.insert(0, query);
                rules.push(rule);
                return Ok(());
            }
            rule.branches.insert(0, query.clone());
            rules.push(rule.clone());
            query.body = self.body("}")?;
        }
    }

    fn assigned_value(&mut self) -> Result<Option<Term>> {
        if self.take(":=") || self.take("=") { self.expression().map(Some) } else { Ok(None) }
    }

    fn else_branches(&mut self, first: &Query, head: Head, dialect: &mut Dialect) -> Result<Vec<Query>> {
        let mut branches = Vec::new();
        while self.sees_keyword("else") {
            let place = self.place;
            if !matches!(head, Head::Value | Head::Function { .. }) {
                return place.mistake("only a function or a rule with one value can have `else`");
            }
            self.take("else");
            let output = self.assigned_value()?.unwrap_or(Term::constant(place, true));
            let body = self.rule_body(dialect)?.unwrap_or_default();
            branches.push(Query { parameters: first.parameters.clone(), body, output });
        }
        Ok(branches)
    }

    fn rule_body(&mut self, dialect: &mut Dialect) -> Result<Option<Vec<Statement>>> {
        let place = self.place;
        if self.take("{") {
            dialect.has_body_without_if = true;
            return self.body("}").map(Some);
        }
        if !self.take_keyword("if") {
            return Ok(None);
        }
        dialect.first_if.get_or_insert(place);
        let one_statement = |cursor: &mut Self| Ok(vec![cursor.statement()?]);
        if !self.sees("{") {
            return one_statement(self).map(Some);
        }
        // The braces may also open a set or an object, as in `p if {"a", "b"}[input.x]`.
        let in_braces = self.attempt(|cursor| {
            cursor.advance(1);
            let body = cursor.body("}")?;
            let goes_on = cursor.touches("[") || cursor.touches(".") || cursor.sees_keyword("in");
            if goes_on || cursor.rest().starts_with(['=', '!', '<', '>', '|', '&', '-']) {
                return cursor.expected("the end of the rule");
            }
            Ok(body)
        });
        in_braces.or_else(|mistake| self.attempt(one_statement).map_err(|_| mistake)).map(Some)
    }
}

fn is_literal(term: &Term) -> bool {
    match term.kind {
        Kind::Constant(_) | Kind::Comprehension(..) => true,
        Kind::Array | Kind::Set | Kind::Object => term.parts.iter().all(is_literal),
        _ => false,
    }
}
