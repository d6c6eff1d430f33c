//! Whether a block on disk is the one that the plan was made from.

use std::collections::BTreeSet;

use hcl_edit::expr::Expression;
use serde_json::Value;

use super::body::{Entry, sole_interpolation, steps_of};
use super::merged::Merged;
use crate::model::attribute::Step;

/// Arguments that the plan's `expressions` leave out.
const RESOURCE_META: [&str; 7] =
    ["count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"];
const MODULE_META: [&str; 3] = ["source", "version", "providers"];

impl Merged {
    /// Compares with the block's `expressions` in the plan's `configuration`.
    pub fn agrees_with(&self, expressions: &str) -> bool {
        let Ok(planned) = serde_json::from_str::<Value>(expressions) else {
            return false;
        };
        let written = self.layers.iter().flat_map(|layer| &layer.body().entries).map(|entry| entry.name.as_str());
        let is_meta = |name: &str| {
            planned.get(name).is_none()
                && (RESOURCE_META.contains(&name) || self.is_call() && MODULE_META.contains(&name))
        };
        names(written, &planned).into_iter().all(|name| is_meta(name) || agree(self.named(name), planned.get(name)))
    }

    fn is_call(&self) -> bool {
        self.attribute("source").is_some()
    }
}

fn names<'a>(written: impl Iterator<Item = &'a str>, planned: &'a Value) -> BTreeSet<&'a str> {
    written.chain(planned.as_object().into_iter().flatten().map(|(name, _)| name.as_str())).collect()
}

fn agree(written: &[Entry], planned: Option<&Value>) -> bool {
    let is_attribute = |entry: &Entry| entry.body.is_none() && !entry.value.as_ref().is_some_and(Expression::is_array);
    let Some(planned) = planned else {
        // Dynamic blocks, and some that a provider takes for attributes, are left out of the plan.
        return !written.iter().any(is_attribute);
    };
    let Some(first) = written.first() else {
        return false;
    };
    match (planned, &first.value) {
        (Value::Array(blocks), _) => {
            let bodies: Vec<_> = written
                .iter()
                .filter(|entry| entry.for_each.is_none())
                .filter_map(|entry| entry.body.as_ref())
                .collect();
            bodies.len() == blocks.len()
                && bodies.iter().zip(blocks).all(|(body, block)| {
                    let written = body.entries.iter().map(|entry| entry.name.as_str());
                    names(written, block).into_iter().all(|name| agree(body.named(name), block.get(name)))
                })
        }
        (_, Some(value)) if first.body.is_none() => same_expression(value, planned),
        _ => true,
    }
}

fn same_expression(written: &Expression, planned: &Value) -> bool {
    let references = planned["references"].as_array().map_or(&[][..], Vec::as_slice);
    match written {
        Expression::StringTemplate(template) => {
            sole_interpolation(template).is_none_or(|inner| !inner.is_traversal() || same_expression(inner, planned))
        }
        Expression::Traversal(_) => match steps_of(written).as_deref() {
            Some([Step::Key(root), Step::Key(name), ..]) if root == "var" || root == "local" => {
                references.iter().any(|reference| *reference == format!("{root}.{name}"))
            }
            _ => true,
        },
        Expression::Array(_) | Expression::Object(_) => {
            planned.get("constant_value").is_none_or(|value| may_equal(written, value))
        }
        _ => match (literal(written), planned.get("constant_value")) {
            (Some(_), _) if !references.is_empty() => false,
            (Some(_), Some(planned)) => may_equal(written, planned),
            _ => true,
        },
    }
}

/// False only where the literal parts of `written` certainly differ from `value`.
fn may_equal(written: &Expression, value: &Value) -> bool {
    match (written, value) {
        (Expression::Array(items), Value::Array(values)) => {
            items.len() == values.len() && items.iter().zip(values).all(|(item, value)| may_equal(item, value))
        }
        (Expression::Object(entries), Value::Object(values)) => entries.iter().all(|(key, entry)| {
            let name = key.as_ident().map(|name| name.as_str()).or(key.as_expr().and_then(Expression::as_str));
            name.filter(|name| is_verbatim(name))
                .is_none_or(|name| values.get(name).is_some_and(|value| may_equal(entry.expr(), value)))
        }),
        _ => {
            let written = literal(written).filter(|written| written.as_str().is_none_or(is_verbatim));
            written.is_none_or(|written| same_scalar(&written, value) != Some(false))
        }
    }
}

/// Terraform normalises other text, and JSON strings with escapes stay as written.
fn is_verbatim(text: &str) -> bool {
    text.is_ascii() && !text.contains('{')
}

pub fn literal(expression: &Expression) -> Option<Value> {
    match expression {
        Expression::Null(_) => Some(Value::Null),
        Expression::Bool(flag) => Some((*flag.value()).into()),
        Expression::Number(number) => number.as_i64().map(Value::from).or(number.as_f64().map(Value::from)),
        Expression::String(text) => Some(text.as_str().into()),
        _ => None,
    }
}

/// Whether two scalars are equal after Terraform's conversions, so that `"3"` is `3`.
pub fn same_scalar(a: &Value, b: &Value) -> Option<bool> {
    let text = |value: &Value| match value {
        Value::Array(_) | Value::Object(_) => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    };
    let (a, b) = (text(a)?, text(b)?);
    Some(a == b || a.parse::<f64>().is_ok_and(|a| b.parse() == Ok(a)))
}
