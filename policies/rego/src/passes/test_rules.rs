//! Keeps a test that fails from hiding behind one that passes.

use std::collections::BTreeMap;

use regorus::Value;

use crate::syntax::{Head, Kind, Module, Rule, Term, dotted};

pub const PREFIX: &str = "test_";

pub fn keep_apart(modules: &mut [Module]) {
    let mut counts = BTreeMap::<_, usize>::new();
    for module in modules {
        let mut lists_of_cases = Vec::new();
        let is_test = |rule: &&mut Rule| matches!(rule.head, Head::Value | Head::Entry { is_member: false });
        for test in module.rules.iter_mut().filter(is_test).filter(|rule| rule.name.starts_with(PREFIX)) {
            // Rules of one name are true if any is. OPA numbers them, as in `test_x#01`.
            let name = dotted(&test.path);
            let earlier = counts.entry((module.package.clone(), name.clone())).or_default();
            test.name = if *earlier == 0 { name } else { format!("{name}#{earlier:02}") };
            test.path = vec![test.name.as_str().into()];
            *earlier += 1;
            if test.head != Head::Value {
                lists_of_cases.push(cases(test));
            }
        }
        module.rules.append(&mut lists_of_cases);
    }
}

/// The name of the rule that has every case of a test.
pub fn cases_of(test: &str) -> Value {
    format!("cases of {test}").into()
}

/// A case of `test_x[name]` that fails is just missing from its value. So a copy that stops where `name` gets its
/// value tells which cases there are.
fn cases(test: &Rule) -> Rule {
    let mut copy = Rule { name: String::new(), path: vec![cases_of(&test.name)], ..test.clone() };
    let query = &mut copy.branches[0];
    query.output.parts.pop();
    let keys = names(&query.output.parts);
    let first_use = |key: &String| query.body.iter().position(|it| binding_names(&it.term).contains(key));
    let length = keys.iter().filter_map(first_use).max().map_or(0, |last| last + 1);
    query.body.truncate(length);
    query.output.parts.push(Term::constant(test.place, true));
    copy
}

fn binding_names(statement: &Term) -> Vec<String> {
    if let Kind::Declare = statement.kind { Vec::new() } else { names(&statement.parts) }
}

fn names(terms: &[Term]) -> Vec<String> {
    let mut found = Vec::new();
    for term in terms {
        term.visit(&mut |part| {
            if let Kind::Name(name) = &part.kind {
                found.push(name.clone());
            }
        });
    }
    found
}
