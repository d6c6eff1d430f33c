//! Looks up the value of a comprehension that the pass `index` has grouped.

use std::collections::BTreeMap;
use std::rc::Rc;

use regorus::Value;

use super::{Routine, Scope, values};
use crate::syntax::{Collection, Result};

/// Working out every group can cost far more than a few of them, so this many are first worked out alone.
const ALONE: usize = 16;

pub struct Grouped {
    pub collection: Collection,
    /// Takes the keys, and gives the items.
    pub one: Routine,
    /// Gives `[keys, item]`.
    pub all: Routine,
}

/// What a scope knows of one such comprehension.
#[derive(Default)]
pub struct Groups {
    by_keys: BTreeMap<Value, Value>,
    is_complete: bool,
    has_tried_all: bool,
}

impl Scope {
    pub(super) fn group(self: &Rc<Self>, number: usize, keys: &Value) -> Result<Value> {
        let grouped = &self.rules.grouped[number];
        let mut groups = self.memory.borrow_mut().groups.remove(&number).unwrap_or_default();
        // An error may lie in a group that nobody asks for. Then each is still worked out alone.
        if groups.by_keys.len() == ALONE
            && !std::mem::replace(&mut groups.has_tried_all, true)
            && let Ok(by_keys) = grouped.all_groups(self)
        {
            (groups.by_keys, groups.is_complete) = (by_keys, true);
        }
        let value = match groups.by_keys.get(keys) {
            Some(value) => value.clone(),
            None if groups.is_complete => grouped.collect(&[])?,
            None => {
                let value = grouped.collect(values::items(&grouped.one.run(self, keys)?))?;
                groups.by_keys.insert(keys.clone(), value.clone());
                value
            }
        };
        self.memory.borrow_mut().groups.insert(number, groups);
        Ok(value)
    }
}

impl Grouped {
    fn all_groups(&self, scope: &Rc<Scope>) -> Result<BTreeMap<Value, Value>> {
        let mut groups = BTreeMap::<Value, Vec<Value>>::new();
        for output in values::items(&self.all.run(scope, &Value::Undefined)?) {
            groups.entry(output[0].clone()).or_default().push(output[1].clone());
        }
        groups.into_iter().map(|(keys, items)| Ok((keys, self.collect(&items)?))).collect()
    }

    fn collect(&self, items: &[Value]) -> Result<Value> {
        match self.collection {
            Collection::Array => Ok(items.to_vec().into()),
            Collection::Set => Ok(items.iter().cloned().collect::<regorus::value::Set>().into()),
            Collection::Object => values::object(items.iter(), self.one.place()),
        }
    }
}
