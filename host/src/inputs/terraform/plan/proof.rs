//! Answers components' questions about the source: from the source where it is trusted, and
//! otherwise only as far as the plan proves. `None` is undecided.

use serde_json::Value;

use super::Plan;
use super::skim::ResourceChange;
use crate::inputs::terraform::source::{Evaluated, same_scalar};
use crate::inputs::text::raw_json;
use crate::model::attribute::{self, Step};
use crate::model::wit::Action;

impl Plan {
    pub fn is_set(&self, id: u32, path: &str) -> Option<bool> {
        match self.configured(id, &attribute::parse(path))? {
            Evaluated::Unknown => None,
            Evaluated::Null => Some(false),
            _ => Some(true),
        }
    }

    pub fn is_planned_as_set(&self, id: u32, path: &str) -> Option<bool> {
        let (path, entry) = (attribute::parse(path), self.entry(id)?);
        let from_source = self.declaration(id)?.evaluate(self, &path);
        let configured = match from_source {
            Evaluated::Scalar(value) => value,
            _ => constant(raw_json::get(self.declaration(id)?.expressions(self)?, &path)?)?,
        };
        same_scalar(&configured, &value_at(entry.change.after.0, &path)?)
    }

    pub fn is_ignored(&self, id: u32, path: &str) -> Option<bool> {
        let steps = attribute::parse(path);
        if let Some(resource) = &self.declaration(id)?.resource {
            return Some(resource.ignores(&steps));
        }
        let entry = self.entry(id)?;
        let [before, after] = [entry.change.before, entry.change.after].map(|side| side.0);
        match entry.action()? {
            _ if entry.replace_paths().iter().any(|forcing| forcing.starts_with(&steps)) => Some(false),
            Action::Update if value_at(before, &steps) != value_at(after, &steps) => Some(false),
            // A running object that keeps another value than the configured one ignores it.
            Action::Update | Action::NoOp if matches!(self.configured(id, &steps)?, Evaluated::Scalar(_)) => {
                (!self.is_planned_as_set(id, path)?).then_some(true)
            }
            _ => None,
        }
    }

    fn configured(&self, id: u32, path: &[Step]) -> Option<Evaluated> {
        let declaration = self.declaration(id)?;
        match declaration.evaluate(self, path) {
            Evaluated::Unknown => in_configuration(declaration.expressions(self)?, self.entry(id)?, path),
            decided => Some(decided),
        }
    }
}

fn value_at(json: &str, path: &[Step]) -> Option<Value> {
    serde_json::from_str(raw_json::get(json, path)?).ok()
}

/// The value of an expression. One from a `.tf.json` file has its template as a "constant" too.
fn constant(expression: &str) -> Option<Value> {
    let value = raw_json::field(expression, "constant_value").filter(|value| !value.contains("${"))?;
    serde_json::from_str(value).ok()
}

/// What the plan's `configuration` shows at `path`. It leaves out `dynamic` blocks.
fn in_configuration(expressions: &str, entry: &ResourceChange, path: &[Step]) -> Option<Evaluated> {
    let planned =
        |path| [entry.change.after, entry.change.before].into_iter().find_map(|side| raw_json::get(side.0, path));
    let mut expression = expressions;
    for (depth, step) in path.iter().enumerate() {
        if let Step::Index(_) = step {
            // With more blocks planned than written, positions need not correspond.
            let blocks = raw_json::items(planned(&path[..depth])?).count();
            (blocks == raw_json::items(expression).count()).then_some(())?;
        }
        let Some(inner) = raw_json::get(expression, std::slice::from_ref(step)) else {
            let may_be_block =
                depth + 1 < path.len() || planned(path).is_some_and(|value| value.starts_with(['[', '{']));
            let is_expression =
                ["constant_value", "references"].iter().any(|key| raw_json::field(expression, key).is_some());
            return (!may_be_block && !is_expression).then_some(Evaluated::Null);
        };
        expression = inner;
    }
    if expression.starts_with('[') || matches!(path.last(), Some(Step::Index(_))) {
        return Some(Evaluated::Present);
    }
    constant(expression).map(|value| Evaluated::of(&value, &[]))
}
