//! What names stand for: variables, locals, `each`, `count`, `path`, modules and resources.

use super::scope::{Instance, STEPS_PER_INSTANCE, keys};
use super::types::Type;
use super::value::{Data, Entries, Marks, Value, parse_number};
use super::{Failure, Result, Site};
use crate::inputs::terraform::source::{Access, Expr};
use crate::inputs::text::attribute::Step;
use crate::model::files;

impl Site<'_> {
    /// The value of `root` and as many of `accesses` as name one thing, and the accesses that are left.
    pub(super) fn reference<'e>(self, root: &str, accesses: &'e [Access]) -> Result<(Value, &'e [Access])> {
        if let Some(value) = self.named(root) {
            return Ok((value.clone(), accesses));
        }
        let (name, rest) = split_name(accesses).filter(|_| !self.is_template_file).ok_or(Failure::Unsure)?;
        let key = self.instance.and_then(|instance| instance.key.as_ref());
        let value = match (root, name, key) {
            ("var", ..) => self.remember(format!("var.{name}"), |site| site.variable(name))?,
            ("local", ..) => self.remember(format!("local.{name}"), |site| site.local(name))?,
            ("each", "key", Some(key)) => key.as_key().as_ref().into(),
            ("each", "key", None) | ("terraform", "workspace", _) => Value::present(Type::String),
            ("each", "value", _) => self.each_value(self.instance.ok_or(Failure::Unsure)?)?,
            ("count", "index", Some(Step::Index(index))) => (*index).into(),
            ("count", "index", _) => Value::present(Type::Number),
            ("path", "root", _) => ".".into(),
            ("path", "module", _) => self.module_path()?,
            ("each" | "count" | "path" | "terraform" | "self" | "ephemeral", ..) => Value::unknown(),
            ("module", ..) => return self.instances(&format!("module.{name}"), "", rest),
            ("data", ..) => {
                let (label, rest) = split_name(rest).ok_or(Failure::Unsure)?;
                return self.instances(&format!("data.{name}.{label}"), "", rest);
            }
            _ => return self.instances(&format!("{root}.{name}"), "resource.", rest),
        };
        Ok((value, rest))
    }

    fn local(self, name: &str) -> Result<Value> {
        let block = self.evaluator.source.locals_with(&self.scope.module, name).ok_or(Failure::Unsure)?;
        self.item(block.body().item(name).ok_or(Failure::Unsure)?)
    }

    fn module_path(self) -> Result<Value> {
        let root = self.evaluator.source.directory().ok_or(Failure::Unsure)?;
        let path = files::relative(&self.scope.module.directory, root);
        Ok(if path.is_empty() { ".".into() } else { path.into() })
    }

    /// A reference to a module call, a resource or a data source. Only the instance and the output
    /// that it names are evaluated.
    fn instances<'e>(self, name: &str, kind: &str, accesses: &'e [Access]) -> Result<(Value, &'e [Access])> {
        let single = Instance { name: name.into(), block: self.block(&format!("{kind}{name}"))?, key: None };
        let repetition = self.repetition(&single)?;
        let (key, rest) = match (&repetition.data, accesses) {
            (Data::Null(_), _) => return self.member(&single, accesses),
            (Data::Unknown { .. } | Data::Partial(_), _) => return Err(Failure::Unsure),
            (_, [Access::Index(key), rest @ ..]) => (self.evaluate(key)?, rest),
            (Data::Map(_), [Access::Attribute(key), rest @ ..]) => (key.into(), rest),
            _ => return Ok((self.remember(name.into(), |site| site.all_instances(&single, &repetition))?, accesses)),
        };
        let step = match &repetition.data {
            Data::Number(count) if (key.count()? as f64) < *count => Step::Index(key.count()?),
            Data::Map(map) if map.items.contains_key(&key.text()?) => Step::Key(key.text()?.to_string().into()),
            _ => return Err(Failure::Invalid),
        };
        let (value, rest) = self.member(&Instance { key: Some(step), ..single }, rest)?;
        Ok((value.marked(key.marks), rest))
    }

    fn all_instances(self, single: &Instance, repetition: &Value) -> Result<Value> {
        let mut values = Vec::new();
        for key in keys(repetition).ok_or(Failure::Unsure)? {
            self.spend(STEPS_PER_INSTANCE)?;
            values.push(self.member(&Instance { key: Some(key), ..single.clone() }, &[])?.0);
        }
        let all = match &repetition.data {
            Data::Map(map) => Value::object(map.items.keys().cloned().zip(values).collect()),
            _ => Value::tuple(values),
        };
        Ok(all.marked(Marks { is_sensitive: false, ..repetition.marks }))
    }

    fn member<'e>(self, instance: &Instance, accesses: &'e [Access]) -> Result<(Value, &'e [Access])> {
        if !instance.name.starts_with("module.") {
            return match split_name(accesses) {
                Some(("name", rest)) if !instance.name.starts_with("data.") => {
                    Ok((self.resource_name(instance)?, rest))
                }
                _ => Ok((Value::present(Type::Any), accesses)),
            };
        }
        let scope = self.evaluator.called(self.scope, instance).ok_or(Failure::Unsure)?;
        let within = self.within(&scope, None);
        if let Some((name, rest)) = split_name(accesses) {
            return Ok((within.output(name)?, rest));
        }
        let mut outputs = Entries::new();
        for key in scope.module.keys("output.") {
            self.spend(1)?;
            let name = &key["output.".len()..];
            outputs.insert(name.into(), within.output(name)?);
        }
        Ok((Value::object(outputs), accesses))
    }

    fn output(self, name: &str) -> Result<Value> {
        self.remember(format!("output.{name}"), |site| {
            let block = site.block(&format!("output.{name}"))?;
            let mut value = site.evaluate(block.attribute("value").ok_or(Failure::Unsure)?)?;
            if let Some(constraint) = block.attribute("type") {
                value = site.fitted(value, constraint)?;
            }
            Ok(if block.is_sensitive() { value.marked(Marks::SENSITIVE) } else { value })
        })
    }

    /// A provider may convert, normalise or compute any attribute, but it keeps a name as written.
    fn resource_name(self, resource: &Instance) -> Result<Value> {
        let written = resource.block.attribute("name").filter(|_| !resource.block.ignores(&[Step::Key("name".into())]));
        self.remember(format!("name of {}", self.scope.address_of(resource)), |site| {
            let name = site.within(site.scope, Some(resource)).evaluate(written.ok_or(Failure::Unsure)?)?;
            match &name.data {
                Data::String(text) if !text.is_empty() && parse_number(text).is_err() => {
                    Ok(Value { origin: None, ..name })
                }
                _ => Err(Failure::Unsure),
            }
        })
    }
}

fn split_name(accesses: &[Access]) -> Option<(&str, &[Access])> {
    match accesses {
        [Access::Attribute(name) | Access::Index(Expr::String(name)), rest @ ..] => Some((name, rest)),
        _ => None,
    }
}
