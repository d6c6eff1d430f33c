//! Refuses a value whose type is plainly wrong, as in `units.parse(2)`, `count(xs) == "3"` or `limits.typo`.
//!
//! OPA does not load such a policy. Run anyway, its rule would never fire, which would read as a pass.
//! This knows the types of literals, of the results of builtins, and of rules that are sets, objects or constants.

mod signatures;

use std::collections::BTreeMap;

use regorus::Value;
use signatures::{ANY, Signatures, Types, in_words};

use crate::rules::{Rules, Shape};
use crate::syntax::{Collection, Function, Head, Kind, Module, Query, Result, Term, Variable, dotted};

/// What holds for the whole policy.
pub struct Declared {
    signatures: Signatures,
    /// For each rule with one value, by its node, that value if it is always the same literal.
    constants: BTreeMap<usize, Option<Value>>,
}

#[derive(Clone)]
enum Known {
    Types(Types),
    Constant(Value),
}

impl Declared {
    /// `nodes` has one for each rule of the modules.
    pub fn new(modules: &[Module], nodes: &[usize]) -> Self {
        let mut constants = BTreeMap::new();
        for (rule, node) in modules.iter().flat_map(|module| &module.rules).zip(nodes) {
            let constant = match &rule.branches[..] {
                [only] if rule.head == Head::Value => only.output.as_constant().cloned(),
                _ => None,
            };
            constants.entry(*node).and_modify(|earlier| *earlier = None).or_insert(constant);
        }
        Self { signatures: Signatures::new(), constants }
    }
}

pub fn check(query: &Query, declared: &Declared, rules: &Rules) -> Result<()> {
    Checker { declared, rules, variables: BTreeMap::new() }.query(query)
}

struct Checker<'a> {
    declared: &'a Declared,
    rules: &'a Rules,
    /// A variable keeps what was known at its first use.
    variables: BTreeMap<Variable, Known>,
}

impl Checker<'_> {
    fn query(&mut self, query: &Query) -> Result<()> {
        query.parameters.iter().for_each(|parameter| self.note_unknown(parameter));
        for statement in &query.body {
            // `with` can give a rule or a builtin any value.
            if statement.with.is_empty() {
                self.statement(&statement.term)?;
            }
            self.note_unknown(&statement.term);
        }
        Ok(())
    }

    fn statement(&mut self, term: &Term) -> Result<()> {
        let (Kind::Unify | Kind::Compare | Kind::Output, [left, right]) = (&term.kind, &term.parts[..]) else {
            return self.known(term).map(drop);
        };
        let (of_left, of_right) = (self.known(left)?, self.known(right)?);
        require(right, &of_right, of_left.types())?;
        for (side, known) in [(left, of_right), (right, of_left)] {
            if let Kind::Variable(variable) = side.kind {
                self.variables.entry(variable).or_insert(known);
            }
        }
        Ok(())
    }

    fn note_unknown(&mut self, term: &Term) {
        term.visit(&mut |part| {
            if let Kind::Variable(variable) = part.kind {
                self.variables.entry(variable).or_insert(Known::Types(ANY));
            }
        });
    }

    fn known(&mut self, term: &Term) -> Result<Known> {
        if let Kind::Reference = term.kind {
            return self.reference(term);
        }
        let signature = match term.kind {
            Kind::Call(Function::Builtin(name)) => self.declared.signatures.of(name),
            _ => &[],
        };
        for (at, part) in term.parts.iter().enumerate() {
            require(part, &self.known(part)?, signature.get(at).unwrap_or(&ANY))?;
        }
        if let Some(query) = term.query() {
            let outer = self.variables.clone();
            self.query(query)?;
            self.variables = outer;
        }
        Ok(match &term.kind {
            Kind::Constant(value) => Known::Constant(value.clone()),
            Kind::Variable(variable) if let Some(known) = self.variables.get(variable) => known.clone(),
            Kind::Array | Kind::Comprehension(Collection::Array, _) => Known::Types("a"),
            Kind::Object | Kind::Comprehension(Collection::Object, _) => Known::Types("o"),
            Kind::Set | Kind::Comprehension(Collection::Set, _) => Known::Types("s"),
            _ => Known::Types(signature.last().unwrap_or(&ANY)),
        })
    }

    fn reference(&mut self, term: &Term) -> Result<Known> {
        let (start, mut keys) = term.start_and_keys();
        let mut known = self.known(start)?;
        let path: Vec<_> = keys.iter().map_while(Term::as_constant).cloned().collect();
        if let (Kind::Data, Some((node, rest))) = (&start.kind, self.rules.follow(&path)) {
            keys = &keys[path.len() - rest.len()..];
            known = self.rule(node, term)?;
        }
        for key in keys {
            self.known(key)?;
            require(term, &known, "aos")?;
            known = match (known, key.as_constant()) {
                (Known::Constant(Value::Object(entries)), Some(name @ Value::String(_))) => match entries.get(name) {
                    Some(value) => Known::Constant(value.clone()),
                    None if entries.is_empty() => Known::Types(ANY),
                    None => return key.place.mistake(format!("this object has no key {name}")),
                },
                _ => Known::Types(ANY),
            };
        }
        Ok(known)
    }

    fn rule(&self, node: usize, reference: &Term) -> Result<Known> {
        Ok(match (self.rules.nodes[node].shape, self.declared.constants.get(&node)) {
            (Some(Shape::Function { .. }), _) => {
                let name = dotted(&self.rules.nodes[node].path);
                return reference.place.mistake(format!("`{name}` is a function, and is not called here"));
            }
            (Some(Shape::Value), Some(Some(value))) => Known::Constant(value.clone()),
            (Some(Shape::Set), _) => Known::Types("s"),
            (Some(Shape::Object), _) => Known::Types("o"),
            _ => Known::Types(ANY),
        })
    }
}

impl Known {
    fn types(&self) -> Types {
        match self {
            Self::Types(types) => types,
            Self::Constant(Value::Array(_)) => "a",
            Self::Constant(Value::Bool(_)) => "b",
            Self::Constant(Value::Number(_)) => "n",
            Self::Constant(Value::Object(_)) => "o",
            Self::Constant(Value::Set(_)) => "s",
            Self::Constant(Value::String(_)) => "t",
            Self::Constant(Value::Null | Value::Undefined) => "z",
        }
    }
}

fn require(term: &Term, known: &Known, wanted: Types) -> Result<()> {
    let found = known.types();
    if found == ANY || wanted == ANY || found.chars().any(|letter| wanted.contains(letter)) {
        return Ok(());
    }
    term.place.mistake(format!("this is {}, where {} is needed", in_words(found), in_words(wanted)))
}
