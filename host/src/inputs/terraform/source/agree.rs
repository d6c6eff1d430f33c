//! Whether a block on disk is the one that the plan was made from.

use std::collections::BTreeSet;

use serde_json::Value;

use super::body::Entry;
use super::expression::Expr;
use super::merged::Merged;
use crate::inputs::text::attribute::Step;

impl Merged {
    /// Compares with the block's `expressions` in the plan's `configuration`.
    pub fn agrees_with(&self, expressions: &str) -> bool {
        // All instances of a block ask this, and a call's inputs may be as large as the plan.
        *self.primary().is_as_planned.get_or_init(|| self.compare(expressions))
    }

    fn compare(&self, expressions: &str) -> bool {
        let Ok(planned) = serde_json::from_str::<Value>(expressions) else {
            return false;
        };
        let written = self.argument_names().into_iter();
        names(written, &planned).into_iter().all(|name| agree(self.named(name), planned.get(name)))
    }
}

fn names<'a>(written: impl Iterator<Item = &'a str>, planned: &'a Value) -> BTreeSet<&'a str> {
    written.chain(planned.as_object().into_iter().flatten().map(|(name, _)| name.as_str())).collect()
}

fn agree(written: &[Entry], planned: Option<&Value>) -> bool {
    let is_attribute =
        |entry: &Entry| entry.body.is_none() && entry.value.as_ref().is_none_or(|item| item.value.as_list().is_none());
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
                .filter(|entry| entry.dynamic.is_none())
                .filter_map(|entry| entry.body.as_ref())
                .collect();
            bodies.len() == blocks.len()
                && bodies.iter().zip(blocks).all(|(body, block)| {
                    let written = body.entries.iter().map(|entry| &*entry.name);
                    names(written, block).into_iter().all(|name| agree(body.named(name), block.get(name)))
                })
        }
        (_, Some(item)) if first.body.is_none() => same_expression(&item.value, planned),
        _ => true,
    }
}

fn same_expression(written: &Expr, planned: &Value) -> bool {
    let references = planned["references"].as_array().map_or(&[][..], Vec::as_slice);
    match written {
        Expr::Traversal(..) => match written.steps().as_deref() {
            Some([Step::Key(root), Step::Key(name), ..]) if root == "var" || root == "local" => {
                references.iter().any(|reference| *reference == format!("{root}.{name}"))
            }
            _ => true,
        },
        _ if literal(written).is_some() && !references.is_empty() => false,
        _ => planned.get("constant_value").is_none_or(|value| may_equal(written, value)),
    }
}

/// False only where the literal parts of `written` certainly differ from `value`.
fn may_equal(written: &Expr, value: &Value) -> bool {
    match (written, value) {
        // The plan has a template of the JSON syntax as it is written.
        (_, Value::String(text)) if text.contains("${") => true,
        (Expr::List(items), Value::Array(values)) => {
            items.len() == values.len() && items.iter().zip(values).all(|(item, value)| may_equal(&item.value, value))
        }
        (Expr::Object(entries), Value::Object(values)) => entries.iter().all(|(key, item)| {
            let name = key.as_text().filter(|name| is_verbatim(name));
            name.is_none_or(|name| values.get(&**name).is_some_and(|value| may_equal(&item.value, value)))
        }),
        _ => {
            let written = literal(written).filter(|written| written.as_str().is_none_or(is_verbatim));
            written.is_none_or(|written| same_scalar(&written, value) != Some(false))
        }
    }
}

/// JSON strings with escapes stay as written in a plan, and a checkout may change line breaks.
fn is_verbatim(text: &str) -> bool {
    text.is_ascii() && !text.contains(['{', '\n'])
}

fn literal(expression: &Expr) -> Option<Value> {
    match expression {
        Expr::Null => Some(Value::Null),
        Expr::Bool(flag) => Some((*flag).into()),
        Expr::Number(number) => Some((*number).into()),
        Expr::String(text) => Some((**text).into()),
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
