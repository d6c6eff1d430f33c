//! `object.*`.

use std::collections::{BTreeMap, BTreeSet};

use regorus::Value;

use super::operators::child;
use super::values::{defined, elements, entries, items, object, set};
use super::{Answer, Builtin};

pub const BUILTINS: &[Builtin] = &[
    ("object.filter", 2, |a| {
        let all = entries(&a[0])?;
        Ok(object(keys(&a[1])?.into_iter().filter_map(|key| Some((key.clone(), all.get(key)?.clone())))))
    }),
    ("object.get", 3, |a| {
        entries(&a[0])?;
        let path = elements(&a[1]).unwrap_or(&a[1..2]);
        Ok(path.iter().try_fold(&a[0], child).unwrap_or(&a[2]).clone())
    }),
    ("object.keys", 1, |a| Ok(set(entries(&a[0])?.keys().cloned()))),
    ("object.remove", 2, |a| {
        let unwanted = keys(&a[1])?;
        let kept = entries(&a[0])?.iter().filter(|(key, _)| !unwanted.contains(key));
        Ok(object(kept.map(|(key, value)| (key.clone(), value.clone()))))
    }),
    ("object.subset", 2, |a| match (&a[0], &a[1]) {
        // OPA counts an item each time that it occurs, and finds nothing in an empty array.
        (Value::Array(whole), Value::Set(part)) if part.is_empty() => Ok((!whole.is_empty()).into()),
        (Value::Array(whole), Value::Set(part)) => {
            Ok((whole.iter().filter(|item| part.contains(item)).count() >= part.len()).into())
        }
        (whole, part) => Ok(defined(holds(whole, part))?.into()),
    }),
    ("object.union", 2, union),
    ("object.union_n", 1, |a| union(elements(&a[0])?)),
];

fn keys(collection: &Value) -> Answer<BTreeSet<&Value>> {
    match collection {
        Value::Object(entries) => Ok(entries.keys().collect()),
        _ => Ok(items(collection)?.into_iter().collect()),
    }
}

/// `None` unless both are collections of one type.
fn holds(whole: &Value, part: &Value) -> Option<bool> {
    Some(match (whole, part) {
        (Value::Set(whole), Value::Set(part)) => part.is_subset(whole),
        (Value::Array(whole), Value::Array(part)) => {
            part.is_empty() || whole.as_slice().windows(part.len()).any(|run| run == part.as_slice())
        }
        (Value::Object(whole), Value::Object(part)) => part
            .iter()
            .all(|(key, part)| whole.get(key).is_some_and(|whole| holds(whole, part).unwrap_or_else(|| whole == part))),
        _ => return None,
    })
}

/// Objects are merged key by key. Otherwise the later value wins.
fn union(objects: &[Value]) -> Answer {
    let mut by_key = BTreeMap::<&Value, Vec<Value>>::new();
    for object in objects {
        for (key, value) in entries(object)?.iter() {
            let held = by_key.entry(key).or_default();
            if entries(value).is_err() || held.last().is_some_and(|last| entries(last).is_err()) {
                held.clear();
            }
            held.push(value.clone());
        }
    }
    let merge = |(key, mut held): (&Value, Vec<Value>)| {
        Ok((key.clone(), if held.len() == 1 { held.remove(0) } else { union(&held)? }))
    };
    Ok(object(by_key.into_iter().map(merge).collect::<Answer<Vec<_>>>()?))
}
