//! Evaluates Terraform source without Terraform.
//!
//! Only what leads to a wanted value is evaluated, and each module instance remembers its variables,
//! locals and outputs. A value is either the one that Terraform would compute, or unknown.

mod blocks;
mod convert;
mod expressions;
mod functions;
mod json;
mod operators;
mod references;
mod scope;
#[cfg(test)]
mod tests;
mod types;
mod value;
mod variables;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

pub use scope::{Instance, Scope};
pub use value::{Data, Value};
pub use variables::{Given, Inputs};

use super::source::{Merged, Source};

/// For all that is asked about one root module. A step is an expression, or an item that is made or read.
const MAX_STEPS: usize = 20_000_000;
/// Expressions within expressions, counted through references.
const MAX_DEPTH: usize = 256;
/// The items in one value, with 16 bytes of text as one.
const MAX_WEIGHT: usize = 2_000_000;
/// Policies must be able to parse a value, inside a plan-shaped document too.
const MAX_NESTING: usize = 64;

/// Why an expression has no value.
#[derive(Clone, Copy, Debug)]
pub enum Failure {
    /// Terraform certainly refuses it, so `try` moves on.
    Invalid,
    /// It needs something that is unknown, or Terraform's answer is not certain.
    Unsure,
    Limit(Limit),
}

/// A limit that ended an evaluation.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Limit {
    #[error("evaluating it takes more than the limit of {MAX_STEPS} steps")]
    Steps,
    #[error("it refers to itself, or goes through more than the limit of {MAX_DEPTH} expressions")]
    Depth,
    #[error("a value has more than the limit of {MAX_WEIGHT} items or {MAX_NESTING} levels")]
    Size,
}

type Result<T, E = Failure> = std::result::Result<T, E>;

/// Evaluates one root module with one set of inputs. Threads can share it.
pub struct Evaluator {
    pub source: Source,
    inputs: Inputs,
    /// The instances of called modules, by address.
    scopes: Mutex<FxHashMap<String, Arc<Scope>>>,
    steps: AtomicUsize,
}

impl Evaluator {
    pub fn new(source: Source, inputs: Inputs) -> Self {
        Self { source, inputs, scopes: Mutex::default(), steps: AtomicUsize::new(0) }
    }

    fn site<'a>(&'a self, scope: &'a Arc<Scope>, instance: Option<&'a Instance>) -> Site<'a> {
        Site { evaluator: self, scope, instance, names: None, depth: 0, is_template_file: false, is_tried: false }
    }
}

/// Where an expression is evaluated, which decides what its names mean.
#[derive(Clone, Copy)]
struct Site<'a> {
    evaluator: &'a Evaluator,
    scope: &'a Arc<Scope>,
    /// What `each` and `count` refer to.
    instance: Option<&'a Instance>,
    names: Option<&'a Name<'a>>,
    depth: usize,
    /// A template file sees only the names that it is given.
    is_template_file: bool,
    /// It is an argument of `try` or `can`, where a mistake is no reason for Terraform to stop.
    is_tried: bool,
}

/// A name that `for`, a `dynamic` block or `templatefile` brings in.
struct Name<'a> {
    meaning: Meaning<'a>,
    outer: Option<&'a Name<'a>>,
}

enum Meaning<'a> {
    One(&'a str, &'a Value),
    All(&'a value::Entries),
}

impl<'a> Site<'a> {
    /// The top level of `scope`, reached from here.
    fn within<'b>(self, scope: &'b Arc<Scope>, instance: Option<&'b Instance>) -> Site<'b>
    where
        'a: 'b,
    {
        Site { depth: self.depth, ..self.evaluator.site(scope, instance) }
    }

    /// Runs `work` where `name` means `value`.
    fn with<T>(self, name: &str, value: &Value, work: impl FnOnce(Site) -> T) -> T {
        work(Site { names: Some(&Name { meaning: Meaning::One(name, value), outer: self.names }), ..self })
    }

    fn named(self, wanted: &str) -> Option<&'a Value> {
        std::iter::successors(self.names, |name| name.outer).find_map(|name| match name.meaning {
            Meaning::One(name, value) => (name == wanted).then_some(value),
            Meaning::All(entries) => entries.get(wanted),
        })
    }

    fn block(self, key: &str) -> Result<Merged> {
        self.evaluator.source.block(&self.scope.module, key).ok_or(Failure::Unsure)
    }

    fn spend(self, steps: usize) -> Result<()> {
        let spent = self.evaluator.steps.fetch_add(steps.min(MAX_STEPS), Ordering::Relaxed);
        if spent.saturating_add(steps) > MAX_STEPS { Err(Failure::Limit(Limit::Steps)) } else { Ok(()) }
    }

    /// A mistake in a variable, a local or an attribute is Terraform's to report, and no `try` catches it.
    fn or_unknown(self, result: Result<Value>) -> Result<Value> {
        settled(result).map_err(Failure::Limit)
    }
}

fn settled(result: Result<Value>) -> Result<Value, Limit> {
    match result {
        Ok(value) => Ok(value),
        Err(Failure::Invalid | Failure::Unsure) => Ok(Value::unknown()),
        Err(Failure::Limit(limit)) => Err(limit),
    }
}

/// Refuses a value of this weight, before it is made.
fn allow_weight(weight: usize) -> Result<()> {
    if weight > MAX_WEIGHT { Err(Failure::Limit(Limit::Size)) } else { Ok(()) }
}

fn allow_bytes(bytes: usize) -> Result<()> {
    allow_weight(bytes / value::BYTES_PER_WEIGHT)
}
