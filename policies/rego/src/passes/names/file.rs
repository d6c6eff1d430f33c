//! The names that a file can use beside its variables: its imports, its package's rules, and the builtins.

use std::collections::{BTreeMap, BTreeSet};

use regorus::Value;

use crate::builtins;
use crate::rules::{Rules, Shape};
use crate::source::Source;
use crate::syntax::{Function, Kind, Module, Path, Place, Result, Term, constants, dotted};

/// The names that each package's rules start with.
pub struct Packages(BTreeMap<Path, BTreeSet<String>>);

impl Packages {
    pub fn of(modules: &[Module]) -> Self {
        let mut packages = BTreeMap::<_, BTreeSet<_>>::new();
        for module in modules {
            let names = module.rules.iter().map(|rule| dotted(&rule.path[..1]));
            packages.entry(module.package.clone()).or_default().extend(names);
        }
        Self(packages)
    }
}

pub struct File<'a> {
    pub source: &'a Source,
    module: &'a Module,
    rule_names: &'a BTreeSet<String>,
    rules: &'a Rules,
}

impl<'a> File<'a> {
    pub fn new(source: &'a Source, module: &'a Module, packages: &'a Packages, rules: &'a Rules) -> Self {
        Self { source, module, rule_names: &packages.0[&module.package], rules }
    }

    /// The reference from `input` or `data` that a name stands for.
    pub fn global(&self, name: &str, place: Place) -> Option<Term> {
        if let Some((_, import)) = self.module.imports.iter().rfind(|(alias, _)| alias == name) {
            let (start, keys) = import.start_and_keys();
            return Some(Term::leaf(place, start.kind.clone()).indexed(keys.iter().cloned()));
        }
        match name {
            "input" => Some(Term::leaf(place, Kind::Input)),
            "data" => Some(Term::leaf(place, Kind::Data)),
            _ if self.rule_names.contains(name) => {
                Some(from_data(self.module.package.iter().cloned().chain([name.into()]), place))
            }
            _ => None,
        }
    }

    pub fn reference_to(&self, node: usize, place: Place) -> Term {
        from_data(self.rules.nodes[node].path.iter().cloned(), place)
    }

    /// The function that a name calls. A rule with one value counts as a function of no arguments.
    pub fn function(&self, written: &[Value]) -> Option<Function> {
        match self.node(written) {
            Some(node) if self.arity(&Function::Rule(node)).is_some() => Some(Function::Rule(node)),
            _ => builtins::find(&dotted(written)).map(|builtin| Function::Builtin(builtin.name)),
        }
    }

    fn node(&self, written: &[Value]) -> Option<usize> {
        let start = self.global(written[0].as_string().ok()?, self.module.place)?;
        let (Term { kind: Kind::Data, .. }, keys) = start.start_and_keys() else { return None };
        self.rules.find(&[&constants(keys)?[..], &written[1..]].concat())
    }

    pub fn arity(&self, function: &Function) -> Option<usize> {
        match function {
            Function::Rule(node) if self.rules.nodes[*node].shape == Some(Shape::Value) => Some(0),
            Function::Rule(node) => self.rules.nodes[*node].arity(),
            Function::Builtin(name) => builtins::find(name).map(|builtin| builtin.arity),
            _ => None,
        }
    }

    pub fn callable(&self, written: &[Value], arguments: usize, place: Place) -> Result<Function> {
        let Some(function) = self.function(written) else { return self.missing(written, place) };
        match self.arity(&function) {
            Some(arity) if arity != arguments => {
                place.mistake(format!("`{}` takes {arity} argument(s), not {arguments}", dotted(written)))
            }
            _ => Ok(function),
        }
    }

    /// A test fails by itself when it gets to an unknown function, and must not stop the policy from loading.
    fn missing(&self, written: &[Value], place: Place) -> Result<Function> {
        let name = dotted(written);
        if self.source.is_test() { Ok(Function::Missing(name)) } else { place.mistake(builtins::why_missing(&name)) }
    }

    /// The function that `with` puts in another's place, if it names one and not a value.
    pub fn mock(&self, written: &[Value]) -> Option<Function> {
        let is_global = self.global(&dotted(&written[..1]), self.module.place).is_some();
        match self.function(written)? {
            Function::Rule(node) => self.rules.nodes[node].arity().map(|_| Function::Rule(node)),
            _ if is_global => None,
            builtin => Some(builtin),
        }
    }

    /// The function that `with` replaces, if it does not replace a document.
    pub fn replaceable(&self, written: &[Value], place: Place) -> Result<Option<Function>> {
        let name = dotted(written);
        if self.global(&dotted(&written[..1]), place).is_some() {
            return Ok(self.mock(written));
        }
        if name == "walk" || name.starts_with("internal.") || name.starts_with("rego.metadata.") {
            return place.mistake(format!("`with` cannot replace `{name}`"));
        }
        self.function(written).map_or_else(|| self.missing(written, place), Ok).map(Some)
    }

    pub fn check_mock(&self, function: &Function, mock: &Function, place: Place) -> Result<()> {
        match (self.arity(function), self.arity(mock)) {
            (Some(wanted), Some(arity)) if wanted != arity => {
                place.mistake(format!("this function takes {arity} argument(s), and replaces one that takes {wanted}"))
            }
            _ => Ok(()),
        }
    }

    pub fn check_replaced_data(&self, path: &[Value], place: Place) -> Result<()> {
        match self.rules.follow(path) {
            Some((_, [_, ..])) => place.mistake("`with` cannot replace a part of a rule's value"),
            _ => Ok(()),
        }
    }
}

fn from_data(path: impl Iterator<Item = Value>, place: Place) -> Term {
    Term::leaf(place, Kind::Data).indexed(path.map(|key| Term::constant(place, key)))
}
