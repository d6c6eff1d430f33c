//! The builtins that take JSON pointers, or arrays of keys: `json.filter`, `json.remove` and `json.patch`.

use std::collections::BTreeMap;
use std::sync::Arc;

use regorus::Value;

use super::values::{array, defined, elements, entries, items, object, set, text};
use super::{Answer, Builtin, Fault};

pub const BUILTINS: &[Builtin] = &[
    ("json.filter", 2, |a| select(a, Selection::Keep)),
    ("json.patch", 2, |a| {
        let mut document = a[0].clone();
        for operation in elements(&a[1])? {
            apply(&mut document, operation)?;
        }
        Ok(document)
    }),
    ("json.remove", 2, |a| select(a, Selection::Remove)),
];

fn steps(path: &Value) -> Answer<Vec<Value>> {
    match text(path) {
        Ok("") => Ok(Vec::new()),
        Ok(pointer) => {
            let steps = pointer.trim_start_matches('/').split('/');
            Ok(steps.map(|step| step.replace("~1", "/").replace("~0", "~").into()).collect())
        }
        Err(_) => Ok(elements(path)?.to_vec()),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Selection {
    Keep,
    Remove,
}

/// Paths, joined where they start alike.
#[derive(Default)]
struct Tree {
    ends_here: bool,
    below: BTreeMap<Value, Tree>,
}

fn select(arguments: &[Value], selection: Selection) -> Answer {
    entries(&arguments[0])?;
    let mut tree = Tree::default();
    for path in items(&arguments[1])? {
        steps(path)?.into_iter().fold(&mut tree, |node, step| node.below.entry(step).or_default()).ends_here = true;
    }
    Ok(tree.select(&arguments[0], selection))
}

impl Tree {
    fn select(&self, value: &Value, selection: Selection) -> Value {
        let kept = |key: &Value, child: &Value| match self.below.get(key) {
            Some(node) if node.ends_here => (selection == Selection::Keep).then(|| child.clone()),
            Some(node) => Some(node.select(child, selection)),
            None => (selection == Selection::Remove).then(|| child.clone()),
        };
        match value {
            Value::Object(all) => object(all.iter().filter_map(|(key, child)| Some((key.clone(), kept(key, child)?)))),
            Value::Array(all) => {
                array(all.iter().enumerate().filter_map(|(at, item)| kept(&at.to_string().into(), item)))
            }
            Value::Set(all) => set(all.iter().filter_map(|item| kept(item, item))),
            _ => value.clone(),
        }
    }
}

fn apply(document: &mut Value, operation: &Value) -> Answer<()> {
    let field = |name: &str| defined(entries(operation)?.get(&name.into()));
    let path = steps(field("path")?)?;
    let value = match text(field("op")?)? {
        "add" => field("value")?.clone(),
        "copy" => take(&mut document.clone(), &steps(field("from")?)?)?,
        "move" => take(document, &steps(field("from")?)?)?,
        "remove" => return take(document, &path).map(drop),
        "replace" => take(document, &path).and(field("value"))?.clone(),
        "test" if take(&mut document.clone(), &path)? == *field("value")? => return Ok(()),
        _ => return Err(Fault::Undefined),
    };
    put(document, &path, value)
}

/// A position below `limit`, as a number or as plain digits.
fn index(step: &Value, limit: usize) -> Answer<usize> {
    let index = match step {
        Value::String(digits) if digits.starts_with('0') && digits.len() > 1 => None,
        Value::String(digits) => digits.parse().ok(),
        Value::Number(number) => number.as_u64().and_then(|index| index.try_into().ok()),
        _ => None,
    };
    defined(index.filter(|index| *index < limit))
}

/// Calls `edit` on the child at `step`.
fn within<T>(parent: &mut Value, step: &Value, edit: impl FnOnce(&mut Value) -> Answer<T>) -> Answer<T> {
    match parent {
        Value::Object(entries) => edit(defined(Arc::make_mut(entries).get_mut(step))?),
        Value::Array(items) => {
            let at = index(step, items.len())?;
            edit(defined(Arc::make_mut(items).get_mut(at))?)
        }
        Value::Set(items) if items.contains(step) => {
            let (items, mut member) = (Arc::make_mut(items), step.clone());
            items.remove(step);
            let result = edit(&mut member);
            items.insert(member);
            result
        }
        _ => Err(Fault::Undefined),
    }
}

fn take(parent: &mut Value, path: &[Value]) -> Answer {
    match (path, &mut *parent) {
        ([], _) => Ok(std::mem::replace(parent, Value::Undefined)),
        ([key], Value::Object(entries)) => defined(Arc::make_mut(entries).remove(key)),
        ([member], Value::Set(items)) => defined(Arc::make_mut(items).remove(member).then(|| member.clone())),
        ([step], Value::Array(items)) => {
            let mut items = items.to_vec();
            let taken = items.remove(index(step, items.len())?);
            *parent = items.into();
            Ok(taken)
        }
        ([step, rest @ ..], _) => within(parent, step, |child| take(child, rest)),
    }
}

fn put(parent: &mut Value, path: &[Value], value: Value) -> Answer<()> {
    match (path, &mut *parent) {
        ([], _) => *parent = value,
        ([key], Value::Object(entries)) => _ = Arc::make_mut(entries).insert(key.clone(), value),
        ([member], Value::Set(items)) if *member == value => _ = Arc::make_mut(items).insert(value),
        ([step], Value::Array(items)) => {
            let mut items = items.to_vec();
            items.insert(if *step == "-".into() { items.len() } else { index(step, items.len() + 1)? }, value);
            *parent = items.into();
        }
        ([_], _) => return Err(Fault::Undefined),
        ([step, rest @ ..], _) => return within(parent, step, |child| put(child, rest, value)),
    }
    Ok(())
}
