//! Reads `data`, running the rules that define the part that is asked for.

use std::collections::BTreeSet;
use std::rc::Rc;

use regorus::Value;
use regorus::value::Set;

use super::Scope;
use super::values::{self, Tree};
use crate::rules::{Node, Shape};
use crate::syntax::{Head, Result, dotted};

impl Scope {
    pub fn document(self: &Rc<Self>, path: &[Value]) -> Result<Value> {
        let Some((node, rest)) = self.rules_at(path) else { return Ok(self.stored(path).clone()) };
        let whole = self.value_of(node)?;
        Ok(rest.iter().fold(&whole, |value, key| &value[key]).clone())
    }

    pub(super) fn keys(self: &Rc<Self>, path: &[Value]) -> Result<Value> {
        let package = self.rules_at(path).map(|(node, _)| &self.rules.nodes[node]).filter(|node| node.shape.is_none());
        let Some(package) = package else { return self.document(path) };
        let stored = self.stored(path).as_object().into_iter().flat_map(|stored| stored.keys());
        Ok(package.children.keys().chain(stored).cloned().collect::<Set>().into())
    }

    fn rules_at<'a>(&self, path: &'a [Value]) -> Option<(usize, &'a [Value])> {
        if self.is_replaced(path) { None } else { self.rules.follow(path) }
    }

    fn is_replaced(&self, path: &[Value]) -> bool {
        self.replaced.iter().any(|replaced| path.starts_with(replaced))
    }

    fn stored(&self, path: &[Value]) -> &Value {
        // A data file's keys are all text to OPA, which finds `"1"` by `1` and a list's item by `"0"`.
        path.iter().fold(&self.data, |value, key| match (value, key) {
            (Value::Object(entries), Value::Number(_)) if !entries.contains_key(key) => &value[key.to_string()],
            (Value::Array(_), Value::String(text)) if let Ok(position) = text.parse::<usize>() => &value[position],
            _ => &value[key],
        })
    }

    fn value_of(self: &Rc<Self>, at: usize) -> Result<Value> {
        let node = &self.rules.nodes[at];
        match (self.memory.borrow().values.get(&at), node.definitions.first()) {
            (Some(Some(value)), _) => return Ok(value.clone()),
            (Some(None), Some(rule)) => return rule.place.mistake(format!("`{}` reads itself", dotted(&node.path))),
            _ => {}
        }
        self.memory.borrow_mut().values.insert(at, None);
        let value = match node.shape {
            None => self.package(node),
            Some(Shape::Value) => self.single_value(node, &Value::Undefined),
            Some(Shape::Set) => self.set(node),
            Some(Shape::Object) => self.object(node),
            Some(Shape::Function { .. }) => Ok(Value::Undefined),
        };
        let values = &mut self.memory.borrow_mut().values;
        match &value {
            Ok(value) => values.insert(at, Some(value.clone())),
            Err(_) => values.remove(&at),
        };
        value
    }

    fn package(self: &Rc<Self>, node: &Node) -> Result<Value> {
        let mut entries = Vec::new();
        for (key, child) in &node.children {
            if !self.is_replaced(&self.rules.nodes[*child].path) {
                entries.push((key.clone(), self.value_of(*child)?));
            }
        }
        entries.retain(|(_, value)| !matches!(value, Value::Undefined));
        Ok(values::merge(self.stored(&node.path), &entries.into_iter().collect::<regorus::value::Object>().into()))
    }

    /// The value of a rule that has one, or the result of a function.
    pub(super) fn single_value(self: &Rc<Self>, node: &Node, arguments: &Value) -> Result<Value> {
        let (mut found, mut default) = (Value::Undefined, None);
        for definition in &node.definitions {
            if let Head::Default { .. } = definition.head {
                default = definition.branches.first();
                continue;
            }
            if definition.branches.iter().all(|branch| branch.constant_output() == Some(&found)) {
                continue;
            }
            for branch in &definition.branches {
                let outputs = branch.run(self, arguments)?;
                for output in values::members(&outputs) {
                    if !matches!(found, Value::Undefined) && found != *output {
                        let name = dotted(&node.path);
                        return definition.place.mistake(format!("`{name}` has two values for the same input"));
                    }
                    found = output.clone();
                }
                if values::members(&outputs).next().is_some() {
                    break;
                }
            }
        }
        if let (Value::Undefined, Some(default)) = (&found, default) {
            found = values::members(&default.run(self, arguments)?).next().cloned().unwrap_or(found);
        }
        Ok(found)
    }

    fn set(self: &Rc<Self>, node: &Node) -> Result<Value> {
        let mut all = Value::new_set();
        for definition in &node.definitions {
            let outputs = definition.branches[0].run(self, &Value::Undefined)?;
            match (all.as_set_mut(), &outputs) {
                (Ok(all), Value::Set(more)) if !all.is_empty() => all.extend(more.iter().cloned()),
                (_, Value::Set(_)) => all = outputs,
                _ => {}
            }
        }
        Ok(all)
    }

    fn object(self: &Rc<Self>, node: &Node) -> Result<Value> {
        let mut tree = Tree::new();
        self.add_entries(node, node.path.len(), &mut tree)?;
        Ok(tree.into_value())
    }

    /// `zones[env] contains ...` and `zones.prod contains ...` both add to the object `zones`.
    fn add_entries(self: &Rc<Self>, node: &Node, depth: usize, tree: &mut Tree) -> Result<()> {
        let path = &node.path[depth..];
        let Some(first) = node.definitions.first() else { return self.add_children(node, depth, tree) };
        match node.shape {
            Some(Shape::Value) => {
                tree.put(path, Tree::Leaf(self.single_value(node, &Value::Undefined)?), first.place)?
            }
            Some(Shape::Set) => {
                tree.put(path, Tree::Set(values::members(&self.set(node)?).cloned().collect()), first.place)?;
            }
            _ => {}
        }
        for definition in &node.definitions {
            let Head::Entry { is_member } = definition.head else { continue };
            for output in values::members(&definition.branches[0].run(self, &Value::Undefined)?) {
                let [keys @ .., value] = values::items(output) else { continue };
                let leaf =
                    if is_member { Tree::Set(BTreeSet::from([value.clone()])) } else { Tree::Leaf(value.clone()) };
                tree.put(&[path, keys].concat(), leaf, definition.place)?;
            }
        }
        self.add_children(node, depth, tree)
    }

    fn add_children(self: &Rc<Self>, node: &Node, depth: usize, tree: &mut Tree) -> Result<()> {
        node.children.values().try_for_each(|child| self.add_entries(&self.rules.nodes[*child], depth, tree))
    }
}
