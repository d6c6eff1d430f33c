//! Builtins on arrays, sets and graphs.

use regorus::Value;
use regorus::value::{Object, Set};

use super::operators::{compare, sorted};
use super::values::{array, defined, elements, entries, integer, items, members, set};
use super::{Answer, Builtin, Fault};

pub const BUILTINS: &[Builtin] = &[
    ("array.concat", 2, |a| Ok([elements(&a[0])?, elements(&a[1])?].concat().into())),
    ("array.flatten", 1, |a| {
        let flat = elements(&a[0])?.iter().flat_map(|item| elements(item).unwrap_or(std::slice::from_ref(item)));
        Ok(array(flat.cloned()))
    }),
    ("array.reverse", 1, |a| Ok(array(elements(&a[0])?.iter().rev().cloned()))),
    ("array.slice", 3, |a| {
        let all = elements(&a[0])?;
        let end = integer(&a[2])?.clamp(0, all.len() as i64);
        Ok(all[integer(&a[1])?.clamp(0, end) as usize..end as usize].to_vec().into())
    }),
    ("count", 1, |a| match &a[0] {
        Value::Array(items) => Ok(items.len().into()),
        Value::Set(items) => Ok(items.len().into()),
        Value::Object(entries) => Ok(entries.len().into()),
        Value::String(text) => Ok(text.chars().count().into()),
        _ => Err(Fault::Undefined),
    }),
    ("graph.reachable", 2, reachable),
    ("graph.reachable_paths", 2, reachable_paths),
    ("intersection", 1, |a| {
        let sets = sets(&a[0])?;
        let first = sets.first().into_iter().flat_map(|first| first.iter());
        Ok(set(first.filter(|item| sets.iter().all(|other| other.contains(item))).cloned()))
    }),
    ("max", 1, |a| defined(items(&a[0])?.into_iter().max_by(|a, b| compare(a, b)).cloned())),
    ("min", 1, |a| defined(items(&a[0])?.into_iter().min_by(|a, b| compare(a, b)).cloned())),
    ("sort", 1, |a| Ok(array(sorted(items(&a[0])?).into_iter().cloned()))),
    ("union", 1, |a| Ok(set(sets(&a[0])?.into_iter().flat_map(Set::iter).cloned()))),
    ("walk", 1, |a| {
        let mut found = Vec::new();
        walk(&a[0], &mut Vec::new(), &mut found);
        Ok(found.into())
    }),
    // Only Rego v0 has these.
    ("all", 1, |a| Ok(items(&a[0])?.iter().all(|item| **item == true.into()).into())),
    ("any", 1, |a| Ok(items(&a[0])?.contains(&&true.into()).into())),
    ("set_diff", 2, |a| Ok(members(&a[0])?.difference(members(&a[1])?).into())),
];

/// Adds `[path, value]` for the value and for all that it holds.
fn walk(value: &Value, path: &mut Vec<Value>, found: &mut Vec<Value>) {
    found.push(vec![path.clone().into(), value.clone()].into());
    let mut visit = |key, child| {
        path.push(key);
        walk(child, path, found);
        path.pop();
    };
    match value {
        Value::Array(items) => items.iter().enumerate().for_each(|(index, item)| visit(index.into(), item)),
        Value::Set(items) => items.iter_sorted().for_each(|item| visit(item.clone(), item)),
        Value::Object(entries) => entries.iter_sorted().for_each(|(key, child)| visit(key.clone(), child)),
        _ => {}
    }
}

fn sets(value: &Value) -> Answer<Vec<&Set>> {
    members(value)?.iter().map(members).collect()
}

/// `None` for a node that is not in the graph.
fn neighbours<'a>(graph: &'a Object, node: &Value) -> Option<Vec<&'a Value>> {
    graph.get(node).map(|edges| items(edges).unwrap_or_default())
}

fn reachable(arguments: &[Value]) -> Answer {
    let (graph, mut pending, mut reached) = (entries(&arguments[0])?, items(&arguments[1])?, Set::new());
    while let Some(node) = pending.pop() {
        if let Some(next) = neighbours(graph, node)
            && reached.insert(node.clone())
        {
            pending.extend(next);
        }
    }
    Ok(reached.into())
}

/// A path ends at a node without edges, and before one that it holds already or that is not in the graph.
fn reachable_paths(arguments: &[Value]) -> Answer {
    let graph = entries(&arguments[0])?;
    let roots = items(&arguments[1])?.into_iter().filter(|root| graph.contains_key(root));
    let (mut pending, mut paths): (Vec<_>, _) = (roots.map(|root| vec![root.clone()]).collect(), Set::new());
    let mut passed = Set::new();
    while let Some(path) = pending.pop() {
        let next = neighbours(graph, &path[path.len() - 1]).unwrap_or_default();
        // OPA 1.15 ends a path at a node that another with the same first edge has passed, and 1.17 goes on.
        if let [root, second, .., last] = &path[..]
            && !next.is_empty()
            && !passed.insert(vec![root.clone(), second.clone(), last.clone()].into())
        {
            return Err(Fault::Unsupported(
                "has paths that meet and go on, which versions of OPA answer differently".into(),
            ));
        }
        // OPA follows a root's edge to itself once.
        let goes_on = |node: &Value| graph.contains_key(node) && (path.len() == 1 || !path.contains(node));
        if next.is_empty() || !next.iter().all(|node| goes_on(node)) {
            paths.insert(path.clone().into());
        }
        for node in next.into_iter().filter(|node| goes_on(node)) {
            pending.push([&path[..], std::slice::from_ref(node)].concat());
        }
    }
    Ok(paths.into())
}
