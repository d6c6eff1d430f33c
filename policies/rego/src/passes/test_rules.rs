//! Keeps a test that fails from hiding behind one that passes. It changes what `test_` rules mean, so only a
//! program that runs tests has this pass.

use std::collections::BTreeMap;

use crate::syntax::{Head, Kind, Module, Path, Rule, Term, dotted};

pub struct Test {
    pub path: Path,
    /// For `test_x[name]`, the path of a rule that has every case.
    pub cases: Option<Path>,
}

pub fn keep_apart(modules: &mut [Module]) -> Vec<Test> {
    let (mut tests, mut counts) = (Vec::new(), BTreeMap::<_, usize>::new());
    for module in modules {
        let mut lists_of_cases = Vec::new();
        let is_test = |rule: &&mut Rule| rule.name.starts_with("test_") && !matches!(rule.head, Head::Function { .. });
        for test in module.rules.iter_mut().filter(is_test).filter(|rule| !matches!(rule.head, Head::Default { .. })) {
            // Rules of one name are true if any is. OPA numbers them, as in `test_x#01`.
            let earlier = counts.entry((module.package.clone(), test.path.clone())).or_default();
            if *earlier > 0 {
                test.path = vec![format!("{}#{earlier:02}", dotted(&test.path)).into()];
            }
            *earlier += 1;
            let list = matches!(test.head, Head::Entry { is_member: false }).then(|| cases(test));
            let in_package = |rule: &Rule| [&module.package[..], &rule.path].concat();
            tests.push(Test { path: in_package(test), cases: list.as_ref().map(in_package) });
            lists_of_cases.extend(list);
        }
        module.rules.append(&mut lists_of_cases);
    }
    tests.sort_by_key(|test| dotted(&test.path));
    tests
}

/// A case of `test_x[name]` that fails is just missing from its value. So a copy that stops where `name` gets its
/// value tells which cases there are.
fn cases(test: &Rule) -> Rule {
    let mut copy = Rule { path: vec![format!("cases of {}", dotted(&test.path)).into()], ..test.clone() };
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
