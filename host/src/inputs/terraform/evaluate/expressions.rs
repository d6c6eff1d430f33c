//! The value of each kind of expression.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::types::Type;
use super::value::{BYTES_PER_WEIGHT, Data, Entries, Form, Marks, Value};
use super::{Failure, Limit, MAX_DEPTH, MAX_NESTING, Result, Site, allow_bytes, allow_weight};
use crate::inputs::terraform::source::{Access, Expr, For, Item, Loop, Part};

impl Site<'_> {
    /// What is not sure is an unknown value. But it may yet fail, so an enclosing `try` is unsure too.
    pub(super) fn evaluate(self, expression: &Expr) -> Result<Value> {
        match expression {
            Expr::Null => return Ok(Value::null()),
            Expr::Bool(flag) => return Ok((*flag).into()),
            Expr::Number(number) => return Ok((*number).into()),
            Expr::String(text) => return Ok(text.into()),
            _ if self.depth >= MAX_DEPTH => return Err(Failure::Limit(Limit::Depth)),
            _ => self.spend(1)?,
        }
        let value = match (Site { depth: self.depth + 1, ..self }).compute(expression) {
            Err(Failure::Unsure) if !self.is_tried => Value::unknown(),
            result => result?,
        };
        let summary = value.summary();
        allow_weight(summary.weight)?;
        if summary.depth > MAX_NESTING { Err(Failure::Limit(Limit::Size)) } else { Ok(value) }
    }

    fn compute(self, expression: &Expr) -> Result<Value> {
        match expression {
            Expr::List(items) => self.list(items),
            Expr::Object(entries) => self.object(entries),
            Expr::Template(parts) => self.template(parts),
            Expr::Name(name) => self.named(name).cloned().ok_or(Failure::Unsure),
            Expr::Traversal(start, accesses) => self.traversal(start, accesses),
            Expr::Call(call) => self.call(call),
            Expr::Unary(operator, operand) => self.unary(*operator, operand),
            Expr::Binary(operator, operands) => self.binary(*operator, operands),
            Expr::Conditional(parts) => self.conditional(parts),
            Expr::For(each) => self.for_expression(each),
            _ => Ok(Value::present(Type::Any)),
        }
    }

    /// An attribute or an entry of a collection. It becomes the value's origin, unless it only hands
    /// on an entry that is written elsewhere, as `size = each.value.size` does.
    pub(super) fn item(self, item: &Item) -> Result<Value> {
        let mut value = self.evaluate(&item.value)?;
        if let Some(written) = item.written.as_ref().filter(|_| !self.scope.is_remote)
            && (written.is_entry() || !value.origin.as_ref().is_some_and(|origin| origin.is_entry()))
        {
            value.origin = Some(Arc::clone(written));
        }
        Ok(value)
    }

    fn list(self, items: &[Item]) -> Result<Value> {
        self.spend(items.len())?;
        Ok(Value::tuple(items.iter().map(|item| self.item(item)).collect::<Result<_>>()?))
    }

    fn object(self, written: &[(Expr, Item)]) -> Result<Value> {
        self.spend(written.len())?;
        let (mut entries, mut marks) = (Entries::new(), Marks::default());
        for (key, item) in written {
            let (key, value) = (self.evaluate(key)?, self.item(item)?);
            marks = marks.and(key.marks);
            entries.insert(key.text()?, value);
        }
        Ok(Value::object(entries).marked(marks))
    }

    fn traversal(self, start: &Expr, accesses: &[Access]) -> Result<Value> {
        let (value, rest) = match start {
            Expr::Name(root) => self.reference(root, accesses)?,
            _ => (self.evaluate(start)?, accesses),
        };
        self.access(value, rest)
    }

    fn access(self, mut value: Value, accesses: &[Access]) -> Result<Value> {
        for access in accesses {
            value = match access {
                Access::Attribute(name) => value.attribute(name)?,
                Access::Index(key) => value.index(&self.evaluate(key)?)?,
                Access::Splat(each) => self.splat(value, each)?,
            };
        }
        Ok(value)
    }

    fn splat(self, value: Value, each: &[Access]) -> Result<Value> {
        let items = match &value.data {
            Data::Null(Type::List(_) | Type::Set(_) | Type::Tuple(_)) => return Err(Failure::Invalid),
            Data::Null(_) => &[],
            Data::List(list) => list.items.as_slice(),
            _ if value.is_unknown() => return Err(Failure::Unsure),
            _ => std::slice::from_ref(&value),
        };
        // With no item to fail on, Terraform goes by the type.
        if let (true, Some(Form::Uniform(kind) | Form::Set(kind)), [_, ..]) = (items.is_empty(), value.form(), each)
            && self.is_tried
            && *kind != Type::Any
        {
            return Err(Failure::Unsure);
        }
        self.spend(items.len())?;
        let mut results = Vec::new();
        for item in items {
            results.push(match self.access(item.clone(), each) {
                Err(Failure::Unsure) => Value::unknown(),
                result => result?,
            });
        }
        let form = match (&value.data, value.form()) {
            (Data::List(_), Some(Form::Uniform(_) | Form::Set(_))) => {
                Form::Uniform(results.first().map_or(Type::Any, Type::of))
            }
            _ => Form::Mixed,
        };
        Ok(Value::sequence(form, results).marked(value.marks))
    }

    /// Calls `visit` with each item of the loop's collection, where the loop's names stand for it.
    fn repeat(self, over: &Loop, mut visit: impl FnMut(Site, &Value) -> Result<()>) -> Result<Marks> {
        let collection = self.evaluate(&over.collection)?;
        let pairs = collection.pairs()?;
        self.spend(pairs.len())?;
        for (key, item) in &pairs {
            let key_name = over.key.as_deref().unwrap_or_default();
            self.with(key_name, key, |site| site.with(&over.value, item, |site| visit(site, item)))?;
        }
        Ok(collection.marks)
    }

    fn for_expression(self, each: &For) -> Result<Value> {
        let (mut items, mut groups, mut marks) = (Vec::new(), BTreeMap::<_, Vec<_>>::new(), Marks::default());
        let collection_marks = self.repeat(&each.over, |site, item| {
            if let Some(condition) = &each.condition {
                let condition = site.evaluate(condition)?;
                marks = marks.and(condition.marks);
                if !condition.truth()? {
                    return Ok(());
                }
            }
            let mut value = site.evaluate(&each.value)?;
            // What is built from an entry, as by `merge(defaults, entry)`, still stands for that entry.
            if value.origin.is_none() && value.form().is_some() {
                value.origin = item.origin.clone();
            }
            let Some(key) = &each.key else {
                items.push(value);
                return Ok(());
            };
            let key = site.evaluate(key)?;
            marks = marks.and(key.marks);
            let group = groups.entry(key.text()?).or_default();
            group.push(value);
            if group.len() > 1 && !each.is_grouped { Err(Failure::Invalid) } else { Ok(()) }
        })?;
        // Terraform checks the condition even if there is no item.
        if let Some(condition) =
            each.condition.as_ref().filter(|_| self.is_tried && items.is_empty() && groups.is_empty())
        {
            let (key, unknown) = (each.over.key.as_deref().unwrap_or_default(), Value::unknown());
            let checked = self.with(key, &unknown, |site| {
                site.with(&each.over.value, &unknown, |site| site.evaluate(condition)?.truth())
            });
            if let Err(Failure::Invalid) = checked {
                return Err(Failure::Unsure);
            }
        }
        let entry =
            |(key, mut group): (_, Vec<_>)| (key, if each.is_grouped { Value::tuple(group) } else { group.remove(0) });
        let result = if each.key.is_some() {
            Value::object(groups.into_iter().map(entry).collect())
        } else {
            Value::tuple(items)
        };
        Ok(result.marked(marks).marked(collection_marks))
    }

    fn template(self, parts: &[Part]) -> Result<Value> {
        let mut text = String::new();
        match self.write(parts, &mut text) {
            Ok(marks) => Ok(Value::from(text).marked(marks)),
            Err(Failure::Unsure) => {
                let known = parts.iter().map(|part| if let Part::Literal(text) = part { text } else { "?" });
                Ok(Data::Partial(known.collect::<String>().into()).into())
            }
            Err(failure) => Err(failure),
        }
    }

    fn write(self, parts: &[Part], text: &mut String) -> Result<Marks> {
        let (site, mut marks) = (Site { depth: self.depth + 1, ..self }, Marks::default());
        for part in parts {
            let start = text.len();
            match part {
                Part::Literal(literal) => text.push_str(literal),
                Part::Value(expression) => {
                    let value = site.evaluate(expression)?;
                    marks = marks.and(value.marks);
                    text.push_str(&value.text()?);
                }
                Part::If(condition, then, otherwise) => {
                    let condition = site.evaluate(condition)?;
                    marks = marks
                        .and(condition.marks)
                        .and(site.write(if condition.truth()? { then } else { otherwise }, text)?);
                }
                Part::For(over, body) => {
                    let collection_marks = site.repeat(over, |site, _| {
                        marks = marks.and(site.write(body, text)?);
                        Ok(())
                    })?;
                    marks = marks.and(collection_marks);
                }
            }
            site.spend(1 + (text.len() - start) / BYTES_PER_WEIGHT)?;
            allow_bytes(text.len())?;
        }
        Ok(marks)
    }
}
