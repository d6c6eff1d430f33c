//! Says what each name is: a variable, a rule, an import or a function.
//!
//! After this pass a variable is a number, a rule is a path from `data`, and `:=` and `some` are written with `=`.

mod file;

pub use file::{File, Packages};

use super::Variables;
use crate::syntax::{
    Function, Kind, Place, Query, Result, Statement, Term, Variable, With, constants, dotted, values_of,
};

pub fn resolve(query: &mut Query, variables: &mut Variables, file: &File) -> Result<()> {
    Names { file, variables, bodies: Vec::new(), undeclared: Vec::new() }.query(query, Parameters::MayBeUnused)
}

enum Parameters {
    MayBeUnused,
    MustBeUsed,
}

struct Names<'a> {
    file: &'a File<'a>,
    variables: &'a mut Variables,
    /// The body that is being read, and those around it.
    bodies: Vec<Body>,
    undeclared: Vec<(String, Variable)>,
}

#[derive(Default)]
struct Body {
    declared: Vec<(String, Variable)>,
    /// A name that a body declares hides a rule in the whole body, also above the declaration.
    hiding: Vec<String>,
    used_undeclared: Vec<String>,
    /// What `some` or `every` has declared, and nothing has used yet.
    unused: Vec<(Variable, Place)>,
}

impl Names<'_> {
    fn query(&mut self, query: &mut Query, parameters: Parameters) -> Result<()> {
        let hiding = query.body.iter().flat_map(|statement| declared_names(&statement.term)).map(|name| name.0.into());
        self.bodies.push(Body { hiding: hiding.collect(), ..Body::default() });
        let mut unused = Vec::new();
        // A name that stands for two parameters is one variable, so the two arguments must be equal.
        for (name, place) in query.parameters.iter().flat_map(pattern_names) {
            if !self.body().declared.iter().any(|(declared, _)| declared == name) {
                let variable = self.variables.next();
                self.body().declared.push((name.into(), variable));
                unused.push((variable, place));
            }
        }
        for parameter in &mut query.parameters {
            self.term(parameter)?;
        }
        if let Parameters::MustBeUsed = parameters {
            self.body().unused = unused;
        }
        for statement in &mut query.body {
            self.statement(statement)?;
        }
        query.body.retain(|statement| !matches!(statement.term.kind, Kind::Declare));
        self.term(&mut query.output)?;
        match self.bodies.pop().and_then(|body| body.unused.into_iter().next()) {
            Some((_, place)) => place.mistake(format!("`{}` is declared, and not used", self.file.source.word(place))),
            None => Ok(()),
        }
    }

    fn body(&mut self) -> &mut Body {
        self.bodies.last_mut().expect("names are read inside a query")
    }

    fn statement(&mut self, statement: &mut Statement) -> Result<()> {
        for with in &mut statement.with {
            self.modifier(with)?;
        }
        let term = &mut statement.term;
        let place = term.place;
        match term.kind {
            Kind::Declare => self.declare(term),
            Kind::Assign if statement.is_negated => place.mistake("`:=` cannot stand after `not`"),
            Kind::Assign if !can_be_assigned(&term.parts[0]) => {
                place.mistake("`:=` takes a name, an array or an object")
            }
            Kind::Assign => {
                self.term(&mut term.parts[1])?;
                self.declare(term)?;
                term.kind = Kind::Unify;
                self.term(&mut term.parts[0])
            }
            Kind::SomeIn => {
                self.term(&mut term.parts[2])?;
                self.declare(term)?;
                let [collection, mut value, mut key] = [2, 1, 0].map(|at| term.parts.remove(at));
                self.term(&mut key)?;
                self.term(&mut value)?;
                *term = Term::new(place, Kind::Unify, vec![value, collection.indexed([key])]);
                Ok(())
            }
            Kind::Call(_) => self.call_statement(statement),
            _ => self.term(term),
        }
    }

    fn declare(&mut self, statement: &Term) -> Result<()> {
        let mut names = declared_names(statement);
        if !matches!(statement.kind, Kind::Declare) {
            names.sort_by_key(|(name, _)| *name);
            names.dedup_by_key(|(name, _)| *name);
        }
        for (name, place) in names {
            let variable = self.variables.next();
            let body = self.body();
            if body.declared.iter().any(|(declared, _)| declared == name) {
                return place.mistake(format!("`{name}` is declared above"));
            }
            if body.used_undeclared.iter().any(|used| used == name) {
                return place.mistake(format!("`{name}` is used above, before it is declared"));
            }
            body.declared.push((name.into(), variable));
            if matches!(statement.kind, Kind::Declare) {
                body.unused.push((variable, place));
            }
        }
        Ok(())
    }

    /// A call that is a whole statement may take its result as a last argument.
    fn call_statement(&mut self, statement: &mut Statement) -> Result<()> {
        let term = &mut statement.term;
        let place = term.place;
        let Kind::Call(function) = &term.kind else { return Ok(()) };
        let function = match function {
            Function::Named(path) => self.file.function(path),
            operator => Some(operator.clone()),
        };
        if function == Some(Function::Builtin("equal")) && term.parts.len() == 2 {
            term.kind = Kind::Compare;
            return self.term(term);
        }
        let arity = function.and_then(|function| self.file.arity(&function));
        if arity.is_none_or(|arity| arity + 1 != term.parts.len()) {
            return self.term(term);
        }
        let mut output = term.parts.remove(term.parts.len() - 1);
        self.term(term)?;
        self.term(&mut output)?;
        let mut result = std::mem::replace(term, Term::leaf(place, Kind::Output));
        if statement.is_negated && matches!(result.start_and_keys().0.kind, Kind::Call(Function::Builtin("walk"))) {
            *term = Term::builtin(place, "internal.member_2", vec![output, result.parts.remove(0)]);
        } else {
            term.parts = vec![result, output];
        }
        Ok(())
    }

    fn term(&mut self, term: &mut Term) -> Result<()> {
        if matches!(&term.kind, Kind::Call(Function::Named(path)) if dotted(path) == "print") && !self.is_own("print") {
            let values = term.parts.drain(..).map(|part| values_of(Statement::of(part))).collect();
            *term = Term::builtin(term.place, "print", vec![Term::new(term.place, Kind::Array, values)]);
        }
        for part in &mut term.parts {
            self.term(part)?;
        }
        match &mut term.kind {
            Kind::Name(name) => *term = self.name(name, term.place),
            Kind::Comprehension(_, query) | Kind::Every(query) => self.query(query, Parameters::MustBeUsed)?,
            Kind::Reference => {
                let mut parts = std::mem::take(&mut term.parts).into_iter();
                *term = parts.next().expect("a reference has a start").indexed(parts);
            }
            Kind::Call(Function::Named(path)) => {
                let function = self.file.callable(path, term.parts.len(), term.place)?;
                self.call(term, function);
            }
            _ => {}
        }
        Ok(())
    }

    fn call(&mut self, term: &mut Term, function: Function) {
        if let (Function::Rule(node), []) = (&function, &term.parts[..]) {
            *term = self.file.reference_to(*node, term.place);
            return;
        }
        let is_walk = function == Function::Builtin("walk");
        term.kind = Kind::Call(function);
        // `walk` has many results. The builtin gives them as an array.
        if is_walk {
            *term = term.clone().indexed([self.variables.fresh(term.place)]);
        }
    }

    fn is_own(&self, name: &str) -> bool {
        matches!(self.file.function(&[name.into()]), Some(Function::Rule(_)))
    }

    fn declared(&self, name: &str) -> Option<Variable> {
        let mut declared = self.bodies.iter().rev().flat_map(|body| &body.declared);
        declared.find(|(declared, _)| declared == name).map(|(_, variable)| *variable)
    }

    fn name(&mut self, name: &str, place: Place) -> Term {
        if name == "_" {
            return self.variables.fresh(place);
        }
        if let Some(variable) = self.declared(name) {
            for body in &mut self.bodies {
                body.unused.retain(|(unused, _)| *unused != variable);
            }
            return Term::leaf(place, Kind::Variable(variable));
        }
        let is_hidden = self.bodies.iter().flat_map(|body| &body.hiding).any(|hiding| hiding == name);
        let is_root = name == "input" || name == "data";
        if (is_root || !is_hidden)
            && let Some(reference) = self.file.global(name, place)
        {
            return reference;
        }
        if is_hidden {
            self.body().used_undeclared.push(name.into());
        }
        let known = self.undeclared.iter().find(|(undeclared, _)| undeclared == name).map(|(_, variable)| *variable);
        let variable = known.unwrap_or_else(|| self.variables.next());
        if known.is_none() {
            self.undeclared.push((name.into(), variable));
        }
        Term::leaf(place, Kind::Variable(variable))
    }

    fn modifier(&mut self, With { target, value }: &mut With) -> Result<()> {
        let place = target.place;
        let Some(written) = target.written_path() else { return place.mistake("`with` replaces a fixed path") };
        if let Some(function) = self.file.replaceable(&written, place)? {
            let is_variable = |path: &Vec<_>| self.declared(&dotted(&path[..1])).is_some();
            let mock = value.written_path().filter(|path| !is_variable(path)).and_then(|path| self.file.mock(&path));
            match mock {
                Some(mock) => {
                    self.file.check_mock(&function, &mock, value.place)?;
                    *value = Term::leaf(value.place, Kind::Function(mock));
                }
                None => self.term(value)?,
            }
            *target = Term::leaf(place, Kind::Function(function));
            return Ok(());
        }
        let keys = written[1..].iter().map(|key| Term::constant(place, key.clone()));
        if let Some(start) = self.file.global(&dotted(&written[..1]), place) {
            *target = start.indexed(keys);
        }
        if let (Term { kind: Kind::Data, .. }, keys) = target.start_and_keys() {
            self.file.check_replaced_data(&constants(keys).unwrap_or_default(), place)?;
        }
        self.term(value)
    }
}

fn can_be_assigned(term: &Term) -> bool {
    match &term.kind {
        Kind::Name(_) | Kind::Constant(_) => true,
        Kind::Array | Kind::Object => term.pattern_parts().all(can_be_assigned),
        _ => false,
    }
}

fn declared_names(statement: &Term) -> Vec<(&str, Place)> {
    let patterns = match statement.kind {
        Kind::Declare => &statement.parts[..],
        Kind::Assign => &statement.parts[..1],
        Kind::SomeIn => &statement.parts[..2],
        _ => &[],
    };
    patterns.iter().flat_map(pattern_names).collect()
}

fn pattern_names(pattern: &Term) -> Vec<(&str, Place)> {
    match &pattern.kind {
        Kind::Name(name) if name != "_" => vec![(name, pattern.place)],
        _ => pattern.pattern_parts().flat_map(pattern_names).collect(),
    }
}
