//! Evaluates just enough to tell whether an attribute is set: literals, variables, locals, module
//! inputs, conditionals and `each.value`.
//!
//! An expression is evaluated at a path, so only the part of a large map that is asked for is read.

use std::cell::Cell;
use std::sync::Arc;

use hcl_edit::expr::{BinaryOperator, Expression, ObjectKey, Traversal, TraversalOperator, UnaryOperator};
use serde_json::Value;

use super::agree::literal;
use super::body::{Entry, sole_interpolation};
use super::{Merged, Module, Source};
use crate::model::attribute::{self, Step};

/// Locals can form cycles, and conditionals double the work at each level.
const MAX_STEPS: usize = 2000;
const MAX_DEPTH: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub enum Evaluated {
    Unknown,
    Null,
    Scalar(Value),
    /// A list or a map of this length.
    Collection(usize),
    /// Not null, but not known further.
    Present,
}

use Evaluated::{Collection, Null, Present, Scalar, Unknown};

impl Evaluated {
    pub fn of(value: &Value, path: &[Step]) -> Self {
        match attribute::get(value, path) {
            None | Some(Value::Null) => Null,
            Some(Value::Array(items)) => Collection(items.len()),
            Some(Value::Object(entries)) => Collection(entries.len()),
            Some(scalar) => Scalar(scalar.clone()),
        }
    }

    /// What holds whichever of the two it is.
    fn either(self, other: Self) -> Self {
        match (self, other) {
            (a, b) if a == b => a,
            (Unknown | Null, _) | (_, Unknown | Null) => Unknown,
            _ => Present,
        }
    }

    fn truth(&self) -> Option<bool> {
        let Scalar(value) = self else { return None };
        value.as_bool().or_else(|| value.as_str()?.parse().ok())
    }
}

/// One instance of a module.
pub struct Scope {
    pub module: Arc<Module>,
    /// The calling module, the `module` block, and this instance's key.
    pub caller: Option<(Arc<Scope>, Merged, Option<Step<'static>>)>,
}

/// Where an expression is written: its module, and the block instance that `each` means.
#[derive(Clone, Copy)]
struct Site<'a> {
    scope: &'a Scope,
    each: Option<(&'a Merged, &'a Step<'a>)>,
    depth: usize,
}

pub struct Evaluator<'a> {
    source: &'a Source,
    root_variable: &'a dyn Fn(&str) -> Option<&'a Value>,
    steps_left: Cell<usize>,
}

impl<'a> Evaluator<'a> {
    pub fn new(source: &'a Source, root_variable: &'a dyn Fn(&str) -> Option<&'a Value>) -> Self {
        Self { source, root_variable, steps_left: Cell::new(MAX_STEPS) }
    }

    /// What the instance `key` of `resource` has at `path`.
    pub fn attribute(&self, scope: &Scope, resource: &Merged, key: Option<&Step>, path: &[Step]) -> Evaluated {
        let Some((name, rest)) = path.split_first() else { return Present };
        self.entries(
            resource.named(&name.as_key()),
            rest,
            Site { scope, each: key.map(|key| (resource, key)), depth: 0 },
        )
    }

    /// `entries` are an attribute, or all the blocks of one name.
    fn entries(&self, entries: &[Entry], path: &[Step], site: Site) -> Evaluated {
        let (index, within) = match (entries, path) {
            ([], _) => return Null,
            ([Entry { value: Some(value), body: None, .. }], _) => return self.expression(value, path, site),
            (_, []) => {
                let is_written = entries.iter().any(|entry| self.instances(entry, site) != Some(0));
                return if is_written { Present } else { Null };
            }
            (_, [Step::Index(index), within @ ..]) => (*index, within),
            (_, within) => (0, within),
        };
        // After a dynamic block of unknown length, any later block may be the one at `index`.
        let (mut least, mut is_exact, mut found) = (0, true, None::<Evaluated>);
        for entry in entries {
            let instances = self.instances(entry, site);
            let holds_it = instances != Some(0)
                && least <= index
                && (!is_exact || instances.is_none_or(|count| index < least + count));
            if let Some(body) = entry.body.as_ref().filter(|_| holds_it) {
                let value = match within.split_first() {
                    Some((name, rest)) => self.entries(body.named(&name.as_key()), rest, site),
                    None if instances.is_some() && is_exact => Present,
                    None => Unknown,
                };
                found = Some(found.map_or(value.clone(), |earlier| earlier.either(value)));
            }
            least += instances.unwrap_or(0);
            is_exact &= instances.is_some();
        }
        found.unwrap_or(Null)
    }

    fn instances(&self, block: &Entry, site: Site) -> Option<usize> {
        match block.for_each.as_ref().map(|collection| self.expression(collection, &[], site)) {
            None => Some(1),
            Some(Collection(length)) => Some(length),
            Some(_) => None,
        }
    }

    fn expression(&self, expression: &Expression, path: &[Step], site: Site) -> Evaluated {
        let site = Site { depth: site.depth + 1, ..site };
        self.steps_left.set(self.steps_left.get().saturating_sub(1));
        if self.steps_left.get() == 0 || site.depth > MAX_DEPTH {
            return Unknown;
        }
        let at_path = |inner| self.expression(inner, path, site);
        let whole = |inner| self.expression(inner, &[], site);
        match (expression, path) {
            (Expression::Parenthesis(inner), _) => at_path(inner.inner()),
            (Expression::StringTemplate(template), _) => sole_interpolation(template).map_or(Present, at_path),
            (Expression::Conditional(choice), _) => match whole(&choice.cond_expr).truth() {
                Some(condition) => at_path(if condition { &choice.true_expr } else { &choice.false_expr }),
                None => at_path(&choice.true_expr).either(at_path(&choice.false_expr)),
            },
            (Expression::Traversal(traversal), _) => self.traversal(traversal, path, site).unwrap_or(Unknown),
            (Expression::Array(items), []) => Collection(items.len()),
            (Expression::Array(items), [Step::Index(index), rest @ ..]) => {
                items.get(*index).map_or(Unknown, |item| self.expression(item, rest, site))
            }
            (Expression::Object(entries), []) => Collection(entries.len()),
            (Expression::Object(entries), [step, rest @ ..]) => {
                let (wanted, mut missing) = (step.as_key(), Null);
                for (key, value) in entries.iter() {
                    match self.key(key, site) {
                        Some(key) if key == wanted => return self.expression(value.expr(), rest, site),
                        Some(_) => {}
                        None => missing = Unknown,
                    }
                }
                missing
            }
            (Expression::UnaryOp(operation), []) if *operation.operator.value() == UnaryOperator::Not => {
                boolean(whole(&operation.expr).truth().map(|truth| !truth))
            }
            (Expression::BinaryOp(operation), []) => boolean(condition(
                *operation.operator.value(),
                &whole(&operation.lhs_expr),
                &whole(&operation.rhs_expr),
            )),
            _ => literal(expression).map_or(Unknown, |value| Evaluated::of(&value, path)),
        }
    }

    fn key<'k>(&self, key: &'k ObjectKey, site: Site) -> Option<std::borrow::Cow<'k, str>> {
        match key {
            ObjectKey::Ident(name) => Some(name.as_str().into()),
            ObjectKey::Expression(Expression::String(text)) => Some(text.as_str().into()),
            ObjectKey::Expression(other) => Some(self.step(other, site)?.as_key().into_owned().into()),
        }
    }

    fn step(&self, index: &Expression, site: Site) -> Option<Step<'static>> {
        let Scalar(value) = self.expression(index, &[], site) else { return None };
        Step::from_json(&value)
    }

    fn traversal(&self, traversal: &Traversal, path: &[Step], site: Site) -> Option<Evaluated> {
        let steps = traversal.operators.iter().map(|operator| match operator.value() {
            TraversalOperator::GetAttr(name) => Some(Step::Key(name.as_str().into())),
            TraversalOperator::LegacyIndex(index) => Some(Step::Index(*index.value() as usize)),
            TraversalOperator::Index(index) => self.step(index, site),
            _ => None,
        });
        let steps: Vec<_> = steps.chain(path.iter().cloned().map(Some)).collect::<Option<_>>()?;
        let Expression::Variable(root) = &traversal.expr else {
            return Some(self.expression(&traversal.expr, &steps, site));
        };
        let (name, rest) = steps.split_first()?;
        let outside = Site { each: None, ..site };
        match (root.as_str(), name.as_key().as_ref()) {
            ("var", name) => self.variable(name, rest, outside),
            ("local", name) => {
                let blocks = self.source.blocks(&site.scope.module, "locals")?;
                Some(self.expression(
                    blocks.iter().rev().find_map(|block| block.body().attribute(name))?,
                    rest,
                    outside,
                ))
            }
            ("each", "key") => Some(Scalar(site.each?.1.as_key().into())),
            ("each", "value") => {
                let (block, key) = site.each?;
                let path = [std::slice::from_ref(key), rest].concat();
                let collection = block.attribute("for_each")?;
                // The members of a set have no keys to look up.
                let is_member = self.expression(collection, &path[..1], outside) != Null;
                is_member.then(|| self.expression(collection, &path, outside))
            }
            _ => None,
        }
    }

    fn variable(&self, name: &str, path: &[Step], site: Site) -> Option<Evaluated> {
        let declared = self.source.block(&site.scope.module, &format!("variable.{name}"))?;
        let given = |path: &[Step]| match &site.scope.caller {
            None => (self.root_variable)(name).map_or(Some(Unknown), |value| Some(Evaluated::of(value, path))),
            Some((scope, call, key)) => {
                let caller = Site { scope, each: key.as_ref().map(|key| (call, key)), depth: site.depth };
                call.attribute(name).map(|input| self.expression(input, path, caller))
            }
        };
        let refuses_null = declared.attribute("nullable").and_then(Expression::as_bool) == Some(false);
        let value = match given(path) {
            Some(value) if !(refuses_null && value == Null && given(&[]) == Some(Null)) => value,
            _ => self.expression(declared.attribute("default")?, path, site),
        };
        Some(match declared.attribute("type") {
            Some(kind) if value == Null => self.optional_default(kind, path, site),
            _ => value,
        })
    }

    /// What an `optional(TYPE, DEFAULT)` within the type `kind` puts at `path` in place of null.
    fn optional_default(&self, kind: &Expression, path: &[Step], site: Site) -> Evaluated {
        let Expression::FuncCall(call) = kind else {
            return if kind.as_str().is_some_and(|json| json.contains("optional")) { Unknown } else { Null };
        };
        let arguments: Vec<_> = call.args.iter().collect();
        match (call.name.name.as_str(), arguments.as_slice(), path) {
            ("optional", [_, default], []) => self.expression(default, path, site),
            // The default stands in only if the whole object is missing, which is not known here.
            ("optional", [_, default], _) if self.expression(default, path, site) != Null => Unknown,
            ("optional", [inner, ..], _) => self.optional_default(inner, path, site),
            ("object", [Expression::Object(fields)], [step, rest @ ..]) => {
                let field = fields.iter().find(|(key, _)| self.key(key, site) == Some(step.as_key()));
                field.map_or(Null, |(_, field)| self.optional_default(field.expr(), rest, site))
            }
            ("map" | "list", [inner], [_, rest @ ..]) => self.optional_default(inner, rest, site),
            _ => Null,
        }
    }
}

fn boolean(truth: Option<bool>) -> Evaluated {
    truth.map_or(Unknown, |truth| Scalar(truth.into()))
}

fn condition(operator: BinaryOperator, left: &Evaluated, right: &Evaluated) -> Option<bool> {
    let equal = || match (left, right) {
        (Unknown, _) | (_, Unknown) => None,
        (Null, other) | (other, Null) => Some(*other == Null),
        // A variable's type may convert a value, so only values of one type are compared.
        (Scalar(a), Scalar(b)) if std::mem::discriminant(a) == std::mem::discriminant(b) => Some(a == b),
        _ => None,
    };
    match operator {
        BinaryOperator::Eq => equal(),
        BinaryOperator::NotEq => equal().map(|equal| !equal),
        BinaryOperator::And => Some(left.truth()? && right.truth()?),
        BinaryOperator::Or => Some(left.truth()? || right.truth()?),
        _ => None,
    }
}
