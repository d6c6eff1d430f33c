//! What a rule sees, and what was worked out from it. Each `with` makes a new scope, which starts with no memory.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use regorus::Value;

use super::groups::Groups;
use super::request::Replaced;
use crate::rules::Rules;
use crate::syntax::{Function, Path};

pub struct Scope {
    pub(super) rules: Rc<Rules>,
    pub(super) input: Value,
    /// `data` without the rules.
    pub(super) data: Value,
    /// The paths of `data` at which `with` has hidden any rules.
    pub(super) replaced: Vec<Path>,
    pub(super) mocks: Vec<(Function, Mock)>,
    without_mocks: OnceCell<Rc<Scope>>,
    pub(super) memory: RefCell<Memory>,
}

#[derive(Clone)]
pub enum Mock {
    Result(Value),
    Function(Function),
}

#[derive(Default)]
pub struct Memory {
    /// By node. A rule that is still running has `None`.
    pub values: BTreeMap<usize, Option<Value>>,
    /// The arguments and the result, by node and by the fingerprint of the arguments.
    pub calls: BTreeMap<(usize, u64), (Value, Value)>,
    /// By the number of the comprehension.
    pub groups: BTreeMap<usize, Groups>,
}

impl Scope {
    pub fn new(rules: Rc<Rules>, input: Value, data: Value) -> Self {
        let (without_mocks, memory) = Default::default();
        Self { rules, input, data, replaced: Vec::new(), mocks: Vec::new(), without_mocks, memory }
    }

    fn with_same_documents(&self) -> Self {
        Self { replaced: self.replaced.clone(), ..Self::new(self.rules.clone(), self.input.clone(), self.data.clone()) }
    }

    pub(super) fn with(&self, targets: &[Replaced], values: &[Value]) -> Rc<Self> {
        let mut inner = Self { mocks: self.mocks.clone(), ..self.with_same_documents() };
        for (target, value) in targets.iter().zip(values) {
            match target {
                Replaced::Input(path) => put(&mut inner.input, path, value),
                Replaced::Data(path) => {
                    put(&mut inner.data, path, value);
                    inner.replaced.push(path.clone());
                }
                Replaced::Result(function) => inner.mocks.push((function.clone(), Mock::Result(value.clone()))),
                Replaced::Function(function, mock) => {
                    inner.mocks.push((function.clone(), Mock::Function(mock.clone())))
                }
            }
        }
        Rc::new(inner)
    }

    /// A function that stands in for another calls the real ones.
    pub(super) fn without_mocks(&self) -> &Rc<Self> {
        self.without_mocks.get_or_init(|| Rc::new(self.with_same_documents()))
    }
}

/// Whatever is on the way and is not an object becomes one.
fn put(document: &mut Value, path: &[Value], value: &Value) {
    let [key, rest @ ..] = path else { return document.clone_from(value) };
    if !matches!(document, Value::Object(_)) {
        *document = Value::new_object();
    }
    if let Ok(object) = document.as_object_mut() {
        put(object.get_or_insert_with(key.clone(), Value::new_object), rest, value);
    }
}
