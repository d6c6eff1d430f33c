//! A block's contents as a plan shows them: nested blocks, `dynamic` ones too, are lists of objects.

use std::sync::Arc;

use super::scope::{Instance, Scope};
use super::value::{Data, Entries, Value};
use super::{Evaluator, Failure, Limit, Result, Site, allow_weight, settled};
use crate::inputs::terraform::source::{Body, Entry};
use crate::inputs::text::attribute::Step;

impl Evaluator {
    /// All the arguments of an instance, as an object.
    pub fn arguments(&self, scope: &Arc<Scope>, instance: &Instance) -> Result<Value, Limit> {
        settled(self.site(scope, Some(instance)).arguments(instance))
    }

    /// The same for a module call, which many resources ask about.
    pub fn call_inputs(&self, scope: &Arc<Scope>, call: &Instance) -> Result<Value, Limit> {
        let name = format!("inputs of {}", scope.address_of(call));
        settled(self.site(scope, None).remember(name, |site| site.within(scope, Some(call)).arguments(call)))
    }

    /// What an instance has at `path`, or null. The block that `path` leads through is taken to exist.
    pub fn argument(&self, scope: &Arc<Scope>, instance: &Instance, path: &[Step]) -> Result<Value, Limit> {
        let Some((name, rest)) = path.split_first() else {
            return Ok(Value::object(Entries::new()));
        };
        let (site, entries) = (self.site(scope, Some(instance)), instance.block.named(&name.as_key()));
        // One `dynamic` block may make many pools, and each is asked about.
        if entries.last().is_some_and(|entry| entry.dynamic.is_some()) && !rest.is_empty() {
            let name = format!("{} of {}", name.as_key(), scope.address_of(instance));
            let blocks = settled(site.remember(name, |_| site.entries(entries)))?;
            if !blocks.is_unknown() {
                return Ok(blocks.at(rest));
            }
        }
        settled(site.at(entries, rest))
    }
}

impl Site<'_> {
    fn arguments(self, instance: &Instance) -> Result<Value> {
        let mut entries = Entries::new();
        for name in instance.block.argument_names() {
            entries.insert(name.into(), self.or_unknown(self.entries(instance.block.named(name)))?);
        }
        // A large value that many instances share is written out for each of them.
        let arguments = Value::object(entries);
        self.spend(arguments.summary().weight)?;
        Ok(arguments)
    }

    /// `entries` are one attribute, or all the blocks of one name.
    fn entries(self, entries: &[Entry]) -> Result<Value> {
        if let Some(item) = entries.first().and_then(Entry::as_attribute) {
            return Ok(as_written(self.or_unknown(self.item(item))?));
        }
        let mut blocks = Vec::new();
        for entry in entries {
            let Some(body) = &entry.body else { continue };
            let Some(dynamic) = &entry.dynamic else {
                blocks.push(self.body(body)?);
                continue;
            };
            let collection = self.evaluate(&dynamic.for_each)?;
            for (key, item) in collection.pairs()? {
                let origin = item.origin.clone();
                let block = self.with(&dynamic.iterator, &iterator(key, item), |site| site.body(body))?;
                blocks.push(Value { origin, ..block });
            }
        }
        let blocks = Value::tuple(blocks);
        allow_weight(blocks.summary().weight)?;
        Ok(blocks)
    }

    fn body(self, body: &Body) -> Result<Value> {
        self.spend(1 + body.entries.len())?;
        let (site, mut entries) = (Site { depth: self.depth + 1, ..self }, Entries::new());
        for named in body.entries.chunk_by(|a, b| a.name == b.name) {
            entries.insert(named[0].name.clone(), site.or_unknown(site.entries(named))?);
        }
        Ok(Value::object(entries))
    }

    /// Evaluates only what is on `path`, as far as the blocks are written out.
    fn at(self, entries: &[Entry], path: &[Step]) -> Result<Value> {
        let Some(first) = entries.first() else {
            return Ok(Value::null());
        };
        let (Some(_), [Step::Index(index), Step::Key(name), rest @ ..]) = (&first.body, path) else {
            let value = self.entries(entries)?;
            let has_no_block = first.as_attribute().is_none() && value.items()?.is_empty();
            return Ok(if has_no_block { Value::null() } else { value.at(path) });
        };
        if first.value.is_none() && entries.iter().take(index + 1).all(|entry| entry.dynamic.is_none()) {
            let body = entries.get(*index).and_then(|entry| entry.body.as_ref());
            return self.at(body.map_or(&[], |body| body.named(name)), rest);
        }
        match (self.entries(entries), entries) {
            // However many blocks it makes, they all have this content.
            (Err(Failure::Unsure), [Entry { dynamic: Some(dynamic), body: Some(body), .. }]) => {
                let unknown = iterator(Value::unknown(), Value::unknown());
                self.with(&dynamic.iterator, &unknown, |site| site.at(body.named(name), rest))
            }
            (blocks, _) => Ok(blocks?.at(path)),
        }
    }
}

fn iterator(key: Value, value: Value) -> Value {
    Value::object([("key".into(), key), ("value".into(), value)].into())
}

/// A provider's schema would turn the `"3"` of a `map(any)` back into a number. No schema is at hand,
/// so the way that the user wrote it decides.
fn as_written(value: Value) -> Value {
    let data = match (value.was_unified, value.number(), value.truth()) {
        (true, Ok(number), _) => Data::Number(number),
        (true, _, Ok(flag)) => Data::Bool(flag),
        _ => return value,
    };
    Value { data, was_unified: false, ..value }
}

impl Value {
    /// What is at `path`, or null. An object also counts as a list of itself, since JSON syntax
    /// does not tell a block from an object.
    pub fn at(&self, path: &[Step]) -> Self {
        let mut value = self.clone();
        for step in path {
            let inner = match (&value.data, step) {
                _ if value.is_unknown() => return Self::unknown(),
                (Data::List(list), Step::Index(index)) => list.items.get(*index),
                (Data::Map(map), Step::Index(0)) if !map.items.contains_key("0") => continue,
                (Data::Map(map), _) => map.items.get(&*step.as_key()),
                (Data::List(list), Step::Key(key)) => {
                    list.items.first().and_then(|block| block.entries().ok()?.get(&**key))
                }
                _ => None,
            };
            value = inner.map_or_else(Self::null, |inner| inner.clone().marked(value.marks));
        }
        value
    }
}
