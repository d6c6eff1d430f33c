//! A variable's value: what it is given, or its default, fitted to its type.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::types::Type;
use super::value::{Data, Marks, Value};
use super::{Evaluator, Failure, Result, Scope, Site};
use crate::inputs::terraform::source::{Expr, Item, Merged};

/// What a variable of the root module is given.
pub enum Given {
    /// An entry of a `.tfvars` file.
    Written(Item),
    /// The value that a plan recorded.
    Json(Box<str>),
}

/// The values for a root module's variables.
#[derive(Default)]
pub struct Inputs {
    pub given: BTreeMap<String, Given>,
    /// A plan lists the defaults too, so a variable that it leaves out is unknown.
    pub are_complete: bool,
}

impl Evaluator {
    /// The values of a module's variables that are marked as sensitive.
    pub fn sensitive_variables(&self, scope: &Arc<Scope>) -> Vec<Value> {
        let may_be = |key: &&str| ["sensitive", "ephemeral"].iter().any(|word| scope.module.block_mentions(key, word));
        let keys = scope.module.keys("variable.").filter(may_be);
        keys.filter_map(|key| self.site(scope, None).variable(&key["variable.".len()..]).ok()).collect()
    }
}

impl Site<'_> {
    pub(super) fn variable(self, name: &str) -> Result<Value> {
        let declared = self.block(&format!("variable.{name}"))?;
        let refuses_null = declared.flag("nullable") == Some(false);
        let mut value = match self.given(name)? {
            Some(given) if !(refuses_null && given.is_null()) => given,
            _ => self.default(&declared)?,
        };
        if let Some(constraint) = declared.attribute("type") {
            value = self.fitted(value, constraint)?;
        }
        if self.scope.call.is_none() && self.evaluator.inputs.are_complete && value.form().is_some() {
            value = self.as_on_disk(value, name, &declared)?;
        }
        if let Data::Unknown { is_present, .. } = &mut value.data {
            *is_present |= refuses_null;
        }
        Ok(if declared.is_sensitive() { value.marked(Marks::SENSITIVE) } else { value })
    }

    /// A plan does not say where a value was written. An equal one on disk does.
    fn as_on_disk(self, planned: Value, name: &str, declared: &Merged) -> Result<Value> {
        let Some(item) = self.evaluator.source.in_var_files(name).or(declared.item("default")) else {
            return Ok(planned);
        };
        let mut written = self.or_unknown(self.item(item))?;
        if let Some(constraint) = declared.attribute("type") {
            written = self.fitted(written, constraint)?;
        }
        Ok(if written.equals(&planned) == Some(true) { written } else { planned })
    }

    /// `value` as a value of the type that `constraint` spells.
    pub(super) fn fitted(self, value: Value, constraint: &Expr) -> Result<Value> {
        let unquoted = constraint.unquoted();
        let (constraint, marks) = (unquoted.as_ref().unwrap_or(constraint), value.marks);
        self.spend(value.summary().weight)?;
        let fitted = self.with_defaults(value, constraint).and_then(|filled| filled.convert(&type_of(constraint)?));
        Ok(self.or_unknown(fitted)?.marked(marks))
    }

    fn given(self, name: &str) -> Result<Option<Value>> {
        if let Some(call) = &self.scope.call {
            let caller = self.within(&call.scope, Some(&call.instance));
            let given = call.instance.block.item(name).map(|input| caller.or_unknown(caller.item(input)));
            return given.transpose();
        }
        let inputs = &self.evaluator.inputs;
        let given = match inputs.given.get(name) {
            Some(Given::Written(item)) => self.item(item),
            Some(Given::Json(json)) => Value::parse_json(json),
            None => return Ok(inputs.are_complete.then(Value::unknown)),
        };
        self.or_unknown(given).map(Some)
    }

    fn default(self, declared: &Merged) -> Result<Value> {
        let Some(default) = declared.item("default") else {
            return Ok(Value::unknown());
        };
        let value = self.or_unknown(self.item(default))?;
        Ok(if self.scope.call.is_none() { value.marked(Marks::DEFAULT) } else { value })
    }

    /// `value` with each `optional()` attribute of `constraint` filled in.
    fn with_defaults(self, value: Value, constraint: &Expr) -> Result<Value> {
        let Some((name, [inner, ..])) = constraint.as_call() else {
            return Ok(value);
        };
        self.spend(1)?;
        let filled = match (name, inner, &value.data) {
            ("optional", ..) => return self.with_defaults(value, inner),
            ("list" | "set", _, Data::List(list)) => {
                let items = list.items.iter().map(|item| self.with_defaults(item.clone(), inner));
                Value::tuple(items.collect::<Result<_>>()?)
            }
            ("tuple", Expr::List(types), Data::List(list)) if types.len() == list.items.len() => {
                let items =
                    list.items.iter().zip(types).map(|(item, kind)| self.with_defaults(item.clone(), &kind.value));
                Value::tuple(items.collect::<Result<_>>()?)
            }
            ("map", _, Data::Map(map)) => {
                let entries =
                    map.items.iter().map(|(key, item)| Ok((key.clone(), self.with_defaults(item.clone(), inner)?)));
                Value::object(entries.collect::<Result<_>>()?)
            }
            ("object", Expr::Object(fields), Data::Map(map)) => {
                self.spend(fields.len())?;
                let mut entries = map.items.clone();
                for (name, field) in fields {
                    let name = name.as_text().ok_or(Failure::Invalid)?;
                    let given = match (entries.remove(name), field.value.as_call()) {
                        (Some(given), _) if !given.is_null() => given,
                        (_, Some(("optional", [_, default]))) => self.evaluate(default)?,
                        (None, Some(("optional", _))) => Value::null(),
                        (given, _) => given.ok_or(Failure::Invalid)?,
                    };
                    entries.insert(name.clone(), self.with_defaults(given, &field.value)?);
                }
                Value::object(entries)
            }
            _ => return Ok(value),
        };
        Ok(Value { data: filled.data, ..value })
    }
}

fn type_of(constraint: &Expr) -> Result<Type> {
    if let Expr::Name(name) = constraint {
        return match &**name {
            "any" => Ok(Type::Any),
            "string" => Ok(Type::String),
            "number" => Ok(Type::Number),
            "bool" => Ok(Type::Bool),
            "list" => Ok(Type::list(Type::Any)),
            "map" => Ok(Type::map(Type::Any)),
            _ => Err(Failure::Invalid),
        };
    }
    match constraint.as_call().ok_or(Failure::Invalid)? {
        ("optional", [inner, ..]) => type_of(inner),
        ("list", [item]) => type_of(item).map(Type::list),
        ("set", [item]) => type_of(item).map(Type::set),
        ("map", [item]) => type_of(item).map(Type::map),
        ("tuple", [Expr::List(items)]) => {
            Ok(Type::Tuple(Arc::new(items.iter().map(|item| type_of(&item.value)).collect::<Result<_>>()?)))
        }
        ("object", [Expr::Object(fields)]) => {
            let field = |(name, field): &(Expr, Item)| {
                Ok((name.as_text().ok_or(Failure::Invalid)?.clone(), type_of(&field.value)?))
            };
            Ok(Type::Object(Arc::new(fields.iter().map(field).collect::<Result<_>>()?)))
        }
        _ => Err(Failure::Invalid),
    }
}
