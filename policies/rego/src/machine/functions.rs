//! Calls functions, and remembers the results of the costly ones, as OPA does.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use regorus::Value;

use super::scope::Mock;
use super::{Scope, values};
use crate::builtins::{self, Callable};
use crate::syntax::{Function, Place, Result};

/// When a scope has remembered this many calls it forgets them all, which bounds its memory.
const REMEMBERED_CALLS: usize = 200_000;

/// A collection up to this size may have been built for the call, so its fingerprint goes by what it holds.
const SMALL: usize = 8;

impl Scope {
    pub(super) fn call_builtin(
        self: &Rc<Self>,
        builtin: &Callable,
        arguments: &[Value],
        place: Place,
    ) -> Result<Value> {
        if self.mocks.is_empty() {
            return builtin.call(arguments).or_else(|why| place.mistake(why));
        }
        self.call(&Function::Builtin(builtin.name), &arguments.to_vec().into(), place)
    }

    pub(super) fn call(self: &Rc<Self>, function: &Function, arguments: &Value, place: Place) -> Result<Value> {
        match self.mocks.iter().rfind(|(replaced, _)| replaced == function) {
            Some((_, Mock::Result(result))) => return Ok(result.clone()),
            Some((_, Mock::Function(mock))) => return self.without_mocks().call(mock, arguments, place),
            None => {}
        }
        match function {
            Function::Rule(node) => self.call_own(*node, arguments),
            Function::Grouped(number) => self.group(*number, arguments),
            Function::Builtin(name) if let Some(builtin) = builtins::find(name) => {
                builtin.call(values::items(arguments)).or_else(|why| place.mistake(why))
            }
            Function::Missing(name) => place.mistake(builtins::why_missing(name)),
            _ => place.mistake("this is not a function"),
        }
    }

    fn call_own(self: &Rc<Self>, at: usize, arguments: &Value) -> Result<Value> {
        let node = &self.rules.nodes[at];
        if !node.is_costly {
            return self.single_value(node, arguments);
        }
        let mut hasher = DefaultHasher::new();
        values::items(arguments).iter().for_each(|argument| fingerprint(argument, true, &mut hasher));
        let key = (at, hasher.finish());
        if let Some((earlier, result)) = self.memory.borrow().calls.get(&key)
            && earlier == arguments
        {
            return Ok(result.clone());
        }
        let result = self.single_value(node, arguments)?;
        let calls = &mut self.memory.borrow_mut().calls;
        if calls.len() == REMEMBERED_CALLS {
            calls.clear();
        }
        calls.insert(key, (arguments.clone(), result.clone()));
        Ok(result)
    }
}

/// A larger collection goes by its address, so that a call takes no longer for being given a whole plan.
/// Two equal values may then differ here, which only costs a second run.
fn fingerprint(value: &Value, is_argument: bool, hasher: &mut DefaultHasher) {
    let mut parts = |parts: &mut dyn Iterator<Item = &Value>| parts.for_each(|part| fingerprint(part, false, hasher));
    match value {
        Value::Array(items) if is_argument && items.len() <= SMALL => parts(&mut items.iter()),
        Value::Set(items) if is_argument && items.len() <= SMALL => parts(&mut items.iter()),
        Value::Object(entries) if is_argument && entries.len() <= SMALL => parts(&mut entries.values()),
        Value::Array(items) => Arc::as_ptr(items).hash(hasher),
        Value::Set(items) => Arc::as_ptr(items).hash(hasher),
        Value::Object(entries) => Arc::as_ptr(entries).hash(hasher),
        Value::String(text) => text.hash(hasher),
        Value::Number(_) => value.as_f64().ok().map(f64::to_bits).hash(hasher),
        Value::Bool(value) => value.hash(hasher),
        Value::Null | Value::Undefined => {}
    }
}
