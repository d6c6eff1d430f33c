//! Turns Rego into the plain form that the machine runs.
//!
//! What a policy means is fixed by how OPA's compiler rewrites it, and regorus's own compiler differs. So these
//! passes take OPA's steps, in OPA's order. Each has its policies in `tests/rego`, which conftest runs too.

mod hoist;
mod index;
pub mod metadata;
mod names;
mod order;
mod reads;
mod recursion;
mod split;
pub mod test_rules;
mod types;

pub use reads::Reads;

use crate::machine::Routine;
use crate::rules::{Definition, Rules};
use crate::source::Source;
use crate::syntax::{Kind, Module, Place, Result, Term};

pub fn compile(sources: &[Source], mut modules: Vec<Module>) -> Result<Rules> {
    let mut rules = Rules::new();
    let mut nodes = Vec::new();
    for module in &modules {
        rules.add(&module.package, module.place)?;
        for rule in &module.rules {
            nodes.push(rules.declare(&module.package, rule)?);
        }
    }
    metadata::fill_in(sources, &mut modules)?;
    let (packages, declared) = (names::Packages::of(&modules), types::Declared::new(&modules, &nodes));

    let mut nodes = nodes.into_iter();
    let mut dependencies = recursion::Dependencies::new(&rules);
    for (mut module, source) in modules.into_iter().zip(sources) {
        for (rule, node) in std::mem::take(&mut module.rules).into_iter().zip(&mut nodes) {
            let mut branches = Vec::new();
            for mut query in rule.branches {
                let mut variables = Variables::default();
                names::resolve(&mut query, &mut variables, &names::File::new(source, &module, &packages, &rules))?;
                rules.reads.add(&query);
                dependencies.add(&rules, node, &query);
                hoist::calls(&mut query, &mut variables);
                split::pairs(&mut query);
                order::by_need(&mut query, source)?;
                types::check(&query, &declared, &rules)?;
                hoist::references(&mut query, &mut variables);
                index::comprehensions(&mut query, &mut rules.grouped);
                branches.push(Routine::new(query));
            }
            rules.nodes[node].is_costly |= branches.iter().any(Routine::is_costly);
            rules.nodes[node].definitions.push(Definition { place: rule.place, head: rule.head, branches });
        }
    }
    dependencies.refuse_recursion(&rules)?;
    Ok(rules)
}

/// Numbers the variables of one rule.
#[derive(Default)]
struct Variables {
    count: usize,
}

impl Variables {
    fn next(&mut self) -> usize {
        self.count += 1;
        self.count
    }

    fn fresh(&mut self, place: Place) -> Term {
        Term::leaf(place, Kind::Variable(self.next()))
    }
}
