//! A set of Rego files with their data, ready to evaluate.

use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::Result;
use regorus::Value;

use crate::input;
use crate::machine::{self, Scope};
use crate::passes::test_rules::{self, Test};
use crate::passes::{self, metadata};
use crate::rules::Rules;
use crate::source::{Source, explain};
use crate::syntax::{self, Head, Module, Path, Rule, dotted};

/// A rule that is not a function.
pub struct NamedRule {
    pub package: String,
    pub name: String,
    pub path: Path,
    /// From the METADATA of its first definition that has any, or else of that file's package.
    pub annotations: metadata::Annotations,
}

pub struct Program {
    sources: Rc<[Source]>,
    compiled: Rc<Rules>,
    /// By id.
    pub rules: BTreeMap<String, NamedRule>,
}

/// A program with an input. It runs each rule once.
pub struct Evaluation<'a> {
    sources: &'a [Source],
    scope: Rc<Scope>,
}

impl Program {
    pub fn load(sources: Vec<Source>) -> Result<Self> {
        let modules = parse(&sources)?;
        Self::compile(sources.into(), modules)
    }

    /// The same files, made ready to run their tests.
    pub fn for_tests(&self) -> Result<(Self, Vec<Test>)> {
        let mut modules = parse(&self.sources)?;
        let tests = test_rules::keep_apart(&mut modules);
        Ok((Self::compile(self.sources.clone(), modules)?, tests))
    }

    fn compile(sources: Rc<[Source]>, modules: Vec<Module>) -> Result<Self> {
        let rules = named_rules(&sources, &modules);
        let compiled = passes::compile(&sources, modules).map_err(|mistake| explain(&sources, mistake))?;
        Ok(Self { sources, compiled: compiled.into(), rules })
    }

    /// Reads as much of a JSON document as the rules can.
    pub fn input(&self, json: &str) -> Result<Value> {
        Ok(input::read(json, &|key| self.compiled.reads.includes(key))?)
    }

    pub fn evaluation(&self, input: Value, data: Value) -> Evaluation<'_> {
        Evaluation { sources: &self.sources, scope: Scope::new(self.compiled.clone(), input, data).into() }
    }

    /// The lines of `print` since this was last called.
    pub fn take_prints(&self) -> Vec<String> {
        let line = |(place, text): (syntax::Place, String)| {
            let source = &self.sources[place.file];
            format!("{}:{}: {text}", source.path, source.line(place))
        };
        machine::take_prints().into_iter().map(line).collect()
    }
}

impl Evaluation<'_> {
    /// The document at a path from `data`.
    pub fn document(&self, path: &[Value]) -> Result<Value> {
        self.scope.document(path).map_err(|mistake| explain(self.sources, mistake))
    }
}

fn parse(sources: &[Source]) -> Result<Vec<Module>> {
    let parsed = sources.iter().enumerate().map(|(file, source)| syntax::parse(file, &source.text));
    parsed.collect::<Result<_, _>>().map_err(|mistake| explain(sources, mistake))
}

fn named_rules(sources: &[Source], modules: &[Module]) -> BTreeMap<String, NamedRule> {
    let mut named = BTreeMap::new();
    for (module, source) in modules.iter().zip(sources) {
        let (package, of_package) = (dotted(&module.package), metadata::describing_package(source, module));
        for rule in &module.rules {
            if matches!(rule.head, Head::Function { .. } | Head::Default { arity: 1.. }) {
                continue;
            }
            let entry = named.entry(format!("{package}.{}", rule.name)).or_insert_with(|| NamedRule {
                package: package.clone(),
                name: rule.name.clone(),
                path: [&module.package[..], named_part(rule)].concat(),
                annotations: metadata::Annotations::new(),
            });
            if entry.annotations.is_empty() {
                entry.annotations =
                    metadata::describing_rule(source, rule).or_else(|| of_package.clone()).unwrap_or_default();
            }
        }
    }
    named
}

/// The keys of a rule's head that its name spells out.
fn named_part(rule: &Rule) -> &[Value] {
    &rule.path[..rule.path.len().min(rule.name.split('.').count())]
}
