//! The tree of packages and rules that `data` shows.

use std::collections::BTreeMap;

use regorus::Value;

use crate::machine::{Grouped, Routine};
use crate::passes::Reads;
use crate::syntax::{Head, Path, Place, Result, Rule, Term, dotted};

pub const ROOT: usize = 0;

pub struct Rules {
    pub nodes: Vec<Node>,
    /// The comprehensions that the pass `index` has grouped.
    pub grouped: Vec<Grouped>,
    pub reads: Reads,
}

#[derive(Default)]
pub struct Node {
    pub path: Path,
    pub children: BTreeMap<Value, usize>,
    /// What its rules define. A package has none.
    pub shape: Option<Shape>,
    pub definitions: Vec<Definition>,
    /// Whether a function's results are worth remembering.
    pub is_costly: bool,
    has_default: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Value,
    Set,
    Object,
    Function { arity: usize },
}

/// One rule as it was written.
pub struct Definition {
    pub place: Place,
    pub head: Head,
    pub branches: Vec<Routine>,
}

impl Node {
    pub fn arity(&self) -> Option<usize> {
        match self.shape {
            Some(Shape::Function { arity }) => Some(arity),
            _ => None,
        }
    }
}

impl Rules {
    pub fn new() -> Self {
        Self { nodes: vec![Node::default()], grouped: Vec::new(), reads: Reads::default() }
    }

    pub fn find(&self, path: &[Value]) -> Option<usize> {
        path.iter().try_fold(ROOT, |node, key| self.nodes[node].children.get(key).copied())
    }

    /// The first rule on a path, or else the package that it names, with the keys that are left.
    pub fn follow<'a>(&self, mut path: &'a [Value]) -> Option<(usize, &'a [Value])> {
        let mut node = ROOT;
        while let (None, [key, rest @ ..]) = (self.nodes[node].shape, path) {
            (node, path) = (*self.nodes[node].children.get(key)?, rest);
        }
        Some((node, path))
    }

    /// Whether the keys may lead to a package, or to the rules under one. A key that is not a constant may be any.
    pub fn may_hold_rules(&self, keys: &[Term]) -> bool {
        let mut nodes = vec![ROOT];
        for key in keys {
            let children = nodes.iter().flat_map(|node| &self.nodes[*node].children);
            let named = children.filter(|(name, _)| key.as_constant().is_none_or(|key| key == *name));
            nodes = named.map(|(_, child)| *child).filter(|child| self.nodes[*child].shape.is_none()).collect();
        }
        !nodes.is_empty()
    }

    /// The node at a path, which is made if it is not there.
    pub fn add(&mut self, path: &[Value], place: Place) -> Result<usize> {
        let mut node = ROOT;
        for (at, key) in path.iter().enumerate() {
            if !matches!(self.nodes[node].shape, None | Some(Shape::Object)) {
                return conflict(place, &path[..at]);
            }
            let next = self.nodes.len();
            node = *self.nodes[node].children.entry(key.clone()).or_insert(next);
            if node == next {
                self.nodes.push(Node { path: path[..=at].to_vec(), ..Node::default() });
            }
        }
        Ok(node)
    }

    /// Makes the node of a rule, whose definition is added once it is compiled.
    pub fn declare(&mut self, package: &[Value], rule: &Rule) -> Result<usize> {
        let at = self.add(&[package, &rule.path].concat(), rule.place)?;
        let node = &mut self.nodes[at];
        let shape = match rule.head {
            Head::Value | Head::Default { arity: 0 } => Shape::Value,
            Head::Member => Shape::Set,
            Head::Entry { .. } => Shape::Object,
            Head::Function { arity } | Head::Default { arity } => Shape::Function { arity },
        };
        if *node.shape.get_or_insert(shape) != shape || shape != Shape::Object && !node.children.is_empty() {
            return conflict(rule.place, &node.path);
        }
        if matches!(rule.head, Head::Default { .. }) && std::mem::replace(&mut node.has_default, true) {
            return rule.place.mistake(format!("`{}` has a default already", rule.name));
        }
        Ok(at)
    }
}

fn conflict<T>(place: Place, path: &[Value]) -> Result<T> {
    place.mistake(format!("`{}` is another kind of rule elsewhere, or a package", dotted(path)))
}
