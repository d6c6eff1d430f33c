//! Answers components' questions about the source: from the source where it is trusted, and
//! otherwise only as far as the plan proves. `None` is undecided.

use serde_json::Value;

use super::Plan;
use super::skim::ResourceChange;
use crate::inputs::terraform::evaluate;
use crate::inputs::terraform::source::same_scalar;
use crate::inputs::text::attribute::{self, Step};
use crate::inputs::text::raw_json;
use crate::model::wit::Action;

impl Plan {
    pub fn is_set(&self, id: u32, path: &str) -> Option<bool> {
        self.configured(id, &attribute::parse(path))?.is_given()
    }

    pub fn is_planned_as_set(&self, id: u32, path: &str) -> Option<bool> {
        let (path, entry) = (attribute::parse(path), self.entry(id)?);
        let configured = match scalar(&self.declaration(id)?.value(&self.evaluator, &path)) {
            Some(value) => value,
            None => constant(raw_json::get(self.expressions_of(&entry.address)?, &path)?)?,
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
            Action::Update | Action::NoOp if scalar(&self.configured(id, &steps)?).is_some() => {
                (!self.is_planned_as_set(id, path)?).then_some(true)
            }
            _ => None,
        }
    }

    fn configured(&self, id: u32, path: &[Step]) -> Option<evaluate::Value> {
        let (entry, from_source) = (self.entry(id)?, self.declaration(id)?.value(&self.evaluator, path));
        if from_source.is_given().is_some() {
            return Some(from_source);
        }
        in_configuration(self.expressions_of(&entry.address)?, entry, path)
    }
}

fn scalar(value: &evaluate::Value) -> Option<Value> {
    Some(value).filter(|value| value.form().is_none()).map(evaluate::Value::to_json).filter(|json| !json.is_null())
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
fn in_configuration(expressions: &str, entry: &ResourceChange, path: &[Step]) -> Option<evaluate::Value> {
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
            return (!may_be_block && !is_expression).then(evaluate::Value::null);
        };
        expression = inner;
    }
    if expression.starts_with('[') || matches!(path.last(), Some(Step::Index(_))) {
        return Some(evaluate::Value::tuple(Vec::new()));
    }
    constant(expression).map(|value| evaluate::Value::from_json(&value))
}
