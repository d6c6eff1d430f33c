//! Converts a value to a type, as Terraform does for variables, conditionals and arguments.

use std::cmp::Ordering;
use std::fmt::Write;

use super::types::Type;
use super::value::{Data, Entries, Form, Value};
use super::{Failure, Result};

impl Value {
    pub fn convert(&self, to: &Type) -> Result<Self> {
        let mut converted: Self = match (&self.data, to) {
            (_, Type::Any) | (Data::String(_) | Data::Partial(_), Type::String) | (Data::Rough(_), Type::Number) => {
                return Ok(self.clone());
            }
            (Data::Null(own), _) => Data::Null(own.converted(to).ok_or(Failure::Unsure)?).into(),
            _ if self.is_unknown() => Data::Unknown { kind: to.clone(), is_present: self.is_present() }.into(),
            (_, Type::String) => (&self.text()?).into(),
            (_, Type::Number) => match self.number() {
                Err(Failure::Unsure) => Self::present(Type::Number),
                number => number?.into(),
            },
            (_, Type::Bool) => self.truth()?.into(),
            (_, Type::List(item)) => {
                let (item, items) = uniform(self.items()?.iter(), &self.item_type(item)?)?;
                Self::sequence(Form::Uniform(item), items)
            }
            (_, Type::Set(item)) => {
                let (item, items) = uniform(self.items()?.iter(), &self.item_type(item)?)?;
                set(item, items)?
            }
            (_, Type::Map(item)) => {
                let entries = self.entries()?;
                let (item, items) = uniform(entries.values(), &self.item_type(item)?)?;
                Self::mapping(Form::Uniform(item), entries.keys().cloned().zip(items).collect())
            }
            (_, Type::Tuple(types)) if types.len() == self.items()?.len() => {
                let items = self.items()?.iter().zip(types.iter()).map(|(item, kind)| item.convert(kind));
                Self::tuple(items.collect::<Result<_>>()?)
            }
            (_, Type::Tuple(_)) => return Err(Failure::Invalid),
            (_, Type::Object(fields)) => {
                let (given, mut entries) = (self.entries()?, Entries::new());
                for (name, kind) in fields.iter() {
                    entries.insert(name.clone(), given.get(name).ok_or(Failure::Invalid)?.convert(kind)?);
                }
                Self::object(entries)
            }
        };
        converted.origin = self.origin.clone();
        converted.was_unified = matches!(converted.data, Data::String(_));
        Ok(converted.marked(self.marks))
    }

    /// `any` keeps the type that a collection's items already have.
    fn item_type(&self, wanted: &Type) -> Result<Type> {
        match self.form() {
            Some(Form::Uniform(own) | Form::Set(own)) => own.converted(wanted).ok_or(Failure::Unsure),
            _ => Ok(wanted.clone()),
        }
    }
}

/// `items` as values of one type, which is `wanted` with each `any` in it settled.
fn uniform<'a>(items: impl Iterator<Item = &'a Value>, wanted: &Type) -> Result<(Type, Vec<Value>)> {
    let items: Vec<_> = items.map(|item| item.convert(wanted)).collect::<Result<_>>()?;
    if items.is_empty() || !wanted.has_any() {
        return Ok((wanted.clone(), items));
    }
    let kind = Type::unify_values(&items).ok_or(Failure::Unsure)?;
    // Terraform finds no type for collections beside an untyped null.
    if kind == Type::Any && items.iter().any(Value::is_null) && items.iter().any(|item| item.form().is_some()) {
        return Err(Failure::Unsure);
    }
    if kind == *wanted {
        return Ok((kind, items));
    }
    let items = items.iter().map(|item| item.convert(&kind).map_err(|_| Failure::Unsure)).collect::<Result<_>>()?;
    Ok((kind, items))
}

/// The set of `items`, in the order in which Terraform goes through it.
pub fn set(kind: Type, items: Vec<Value>) -> Result<Value> {
    let all = Value::tuple(items.clone()).summary();
    // Unknown items may turn out equal, so not even the length is known.
    if all.has_unknown {
        return Ok(Value::present(Type::set(kind)));
    }
    let mut keyed = Vec::new();
    for item in items {
        keyed.push((identity(&item)?, item));
    }
    keyed.sort_by(|(a_key, a), (b_key, b)| match (&a.data, &b.data) {
        (Data::String(a), Data::String(b)) => a.cmp(b),
        (Data::Number(a), Data::Number(b)) => a.partial_cmp(b).unwrap_or(Ordering::Equal),
        _ => (a.is_null(), a_key).cmp(&(b.is_null(), b_key)),
    });
    keyed.dedup_by(|a, b| a.0 == b.0);
    Ok(Value::sequence(Form::Set(kind), keyed.into_iter().map(|(_, item)| item).collect()).marked(all.marks))
}

/// Text that is equal for equal values of one type. Terraform orders a set of collections by such text.
pub fn identity(value: &Value) -> Result<String> {
    let mut text = String::new();
    match &value.data {
        Data::String(plain) => return Ok(format!("\"{plain}")),
        Data::Number(number) => return Ok((number + 0.0).to_string()),
        _ => write_identity(value, &mut text)?,
    }
    Ok(text)
}

fn write_identity(value: &Value, text: &mut String) -> Result<()> {
    let is_mixed = matches!(value.form(), Some(Form::Mixed));
    match &value.data {
        Data::Null(_) => text.push('~'),
        Data::Bool(flag) => text.push(if *flag { 'T' } else { 'F' }),
        // Other numbers and characters are spelled differently there.
        Data::Number(number) if *number == 0.0 || (1e-4..1e10).contains(&number.abs()) => _ = write!(text, "{number}"),
        Data::String(string) if !string.contains(|c: char| c.is_control() && !"\n\r\t".contains(c)) => {
            _ = write!(text, "{}", serde_json::Value::from(&**string));
        }
        Data::List(list) => {
            text.push(if is_mixed { '<' } else { '[' });
            for item in &list.items {
                write_identity(item, text)?;
                text.push(';');
            }
            text.push(if is_mixed { '>' } else { ']' });
        }
        Data::Map(map) => {
            text.push(if is_mixed { '<' } else { '{' });
            for (key, item) in &map.items {
                if !is_mixed {
                    write_identity(&key.into(), text)?;
                    text.push(':');
                }
                write_identity(item, text)?;
                text.push(';');
            }
            text.push(if is_mixed { '>' } else { '}' });
        }
        _ => return Err(Failure::Unsure),
    }
    Ok(())
}
