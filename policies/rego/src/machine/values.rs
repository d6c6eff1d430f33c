//! Puts the outputs of bodies together into values.

use std::collections::{BTreeMap, BTreeSet};

use regorus::Value;

use crate::syntax::{Place, Result};

const TWO_VALUES: &str = "this gives two values for one key of an object";

/// The items of an array. Anything else has none.
pub fn items(array: &Value) -> &[Value] {
    if let Value::Array(items) = array { items.as_slice() } else { &[] }
}

/// The members of a set. Anything else has none.
pub fn members(set: &Value) -> impl Iterator<Item = &Value> {
    let set = if let Value::Set(members) = set { Some(members) } else { None };
    set.into_iter().flat_map(|members| members.iter())
}

/// Each entry is `[key, value]`.
pub fn object<'a>(entries: impl Iterator<Item = &'a Value>, place: Place) -> Result<Value> {
    let mut object = BTreeMap::new();
    for entry in entries {
        let [key, value] = items(entry) else { continue };
        if object.insert(key.clone(), value.clone()).is_some_and(|earlier| earlier != *value) {
            return place.mistake(TWO_VALUES);
        }
    }
    Ok(object.into())
}

/// Both objects, at every depth. Where they differ, the first counts.
pub fn merge(first: &Value, second: &Value) -> Value {
    match (first, second) {
        (Value::Undefined, _) => second.clone(),
        (Value::Object(first), Value::Object(second)) => {
            let mut both = regorus::value::Object::clone(first);
            both.extend(
                second
                    .iter()
                    .map(|(key, value)| (key.clone(), merge(first.get(key).unwrap_or(&Value::Undefined), value))),
            );
            both.into()
        }
        _ => first.clone(),
    }
}

/// An object that several rules add to. None may add to the inside of a value that another gave whole.
pub enum Tree {
    Object(BTreeMap<Value, Tree>),
    Set(BTreeSet<Value>),
    Leaf(Value),
}

impl Tree {
    pub fn new() -> Self {
        Self::Object(BTreeMap::new())
    }

    pub fn put(&mut self, path: &[Value], leaf: Self, place: Place) -> Result<()> {
        match (self, path, leaf) {
            (_, _, Self::Leaf(Value::Undefined)) => {}
            (_, _, Self::Set(members)) if members.is_empty() => {}
            (Self::Object(entries), [key], leaf) if !entries.contains_key(key) => {
                drop(entries.insert(key.clone(), leaf))
            }
            (Self::Object(entries), [key, rest @ ..], leaf) => {
                entries.entry(key.clone()).or_insert_with(Self::new).put(rest, leaf, place)?;
            }
            (Self::Set(members), [], Self::Set(more)) => members.extend(more),
            (Self::Leaf(value), [], Self::Leaf(other)) if *value == other => {}
            _ => return place.mistake(TWO_VALUES),
        }
        Ok(())
    }

    pub fn into_value(self) -> Value {
        match self {
            Self::Object(entries) => {
                entries.into_iter().map(|(key, tree)| (key, tree.into_value())).collect::<BTreeMap<_, _>>().into()
            }
            Self::Set(members) => members.into(),
            Self::Leaf(value) => value,
        }
    }
}
