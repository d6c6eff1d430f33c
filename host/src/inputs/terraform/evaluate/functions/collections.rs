//! Functions of maps, and of collections of any kind.

use std::collections::BTreeMap;

use super::super::types::Type;
use super::super::value::{Data, Entries, Form, Marks, Value};
use super::super::{Failure, Result, Site};
use super::strings::ascii;

pub fn length(_: Site, arguments: &[Value]) -> Result<Value> {
    Ok(match &arguments[0].data {
        Data::String(_) => ascii(&arguments[0])?.len().into(),
        Data::Map(map) => map.items.len().into(),
        _ => arguments[0].items()?.len().into(),
    })
}

pub fn lookup(_: Site, arguments: &[Value]) -> Result<Value> {
    let map = &arguments[0];
    let default = match (arguments.get(2), map.form()) {
        (Some(default), Some(Form::Uniform(kind))) => Some(default.convert(kind)?),
        (default, _) => default.cloned(),
    };
    map.entries()?.get(&arguments[1].text()?).cloned().or(default).ok_or(Failure::Invalid)
}

pub fn merge(_: Site, arguments: &[Value]) -> Result<Value> {
    let mut merged = Entries::new();
    for map in
        arguments.iter().filter(|map| !matches!(map.data, Data::Null(Type::Any | Type::Map(_) | Type::Object(_))))
    {
        // Next to an untyped null, Terraform checks the other arguments only in part.
        let entries = map.entries().map_err(|_| Failure::Unsure)?;
        merged.extend(entries.iter().map(|(key, item)| (key.clone(), item.clone())));
    }
    if !arguments.is_empty() && arguments.iter().all(Value::is_null) {
        return Err(Failure::Unsure);
    }
    Ok(Value::mapping(shared_form(arguments), merged))
}

/// Lists or maps of one type make another of that type.
pub fn shared_form(collections: &[Value]) -> Form {
    let item_type = |collection: &Value| match (collection.form(), &collection.data) {
        (Some(Form::Uniform(kind)), _) => Some(kind.clone()),
        (_, Data::Null(Type::Map(kind))) => Some(Type::clone(kind)),
        _ => None,
    };
    let first = collections.first().and_then(item_type);
    first
        .filter(|first| collections.iter().all(|other| item_type(other).as_ref() == Some(first)))
        .map_or(Form::Mixed, Form::Uniform)
}

pub fn keys(_: Site, arguments: &[Value]) -> Result<Value> {
    let entries = arguments[0].entries()?;
    let keys = entries.iter().map(|(key, item)| Value { origin: item.origin.clone(), ..key.into() }).collect();
    Ok(match arguments[0].form() {
        Some(Form::Mixed) => Value::tuple(keys),
        _ => Value::strings(keys),
    })
}

pub fn values(_: Site, arguments: &[Value]) -> Result<Value> {
    Ok(Value::sequence(shared_form(arguments), arguments[0].entries()?.values().cloned().collect()))
}

pub fn zipmap(_: Site, arguments: &[Value]) -> Result<Value> {
    let (keys, values) = (arguments[0].items()?, arguments[1].items()?);
    if keys.len() != values.len() || arguments[1].is_set() {
        return Err(Failure::Invalid);
    }
    let entries = keys.iter().zip(values).map(|(key, value)| Ok((key.text()?, value.clone())));
    Ok(Value::mapping(shared_form(&arguments[1..]), entries.collect::<Result<_>>()?)
        .marked(arguments[0].summary().marks))
}

pub fn transpose(_: Site, arguments: &[Value]) -> Result<Value> {
    let mut keys_of = BTreeMap::<_, Vec<_>>::new();
    for (key, list) in arguments[0].convert(&Type::map(Type::list(Type::String)))?.entries()? {
        for item in list.items()? {
            keys_of.entry(item.text()?).or_default().push(Value::from(key));
        }
    }
    let entries = keys_of.into_iter().map(|(item, keys)| (item, Value::strings(keys)));
    Ok(Value::mapping(Form::Uniform(Type::list(Type::String)), entries.collect()))
}

pub fn contains(_: Site, arguments: &[Value]) -> Result<Value> {
    if let Data::Null(Type::Any) = arguments[1].data {
        return Err(Failure::Invalid);
    }
    let (mut is_sure, marks) =
        (!arguments[1].is_null(), arguments[0].summary().marks.and(arguments[1].summary().marks));
    for item in arguments[0].items()? {
        match item.equals(&arguments[1]) {
            Some(true) if !item.is_null() => return Ok(Value::from(true).marked(marks)),
            Some(false) => {}
            _ => is_sure = false,
        }
    }
    if is_sure { Ok(Value::from(false).marked(marks)) } else { Err(Failure::Unsure) }
}

/// Whether every item is `wanted`. Null counts as false.
pub fn all_are(wanted: bool, list: &Value) -> Result<Value> {
    let list = list.convert(&Type::list(Type::Bool))?;
    let (items, marks) = (list.items()?, list.summary().marks);
    if items.iter().any(|item| !item.is_unknown() && matches!(item.data, Data::Bool(true)) != wanted) {
        return Ok(Value::from(false).marked(marks));
    }
    if list.summary().has_unknown { Err(Failure::Unsure) } else { Ok(Value::from(true).marked(marks)) }
}

pub fn any_true(_: Site, arguments: &[Value]) -> Result<Value> {
    let none = all_are(false, &arguments[0])?;
    Ok(Value::from(!none.truth()?).marked(none.marks))
}

pub fn coalesce(site: Site, arguments: &[Value]) -> Result<Value> {
    site.spend(arguments.iter().map(|argument| argument.summary().weight).sum())?;
    let kind = Type::unify_values(arguments).ok_or(Failure::Unsure)?;
    let marks = arguments.iter().fold(Marks::default(), |marks, argument| marks.and(argument.marks));
    for argument in arguments {
        match &argument.data {
            Data::Null(_) => {}
            Data::String(text) if text.is_empty() => {}
            _ if argument.is_unknown() => return Ok(Value::present(kind)),
            _ => return Ok(argument.convert(&kind).map_err(|_| Failure::Unsure)?.marked(marks)),
        }
    }
    Err(Failure::Invalid)
}

pub fn one(_: Site, arguments: &[Value]) -> Result<Value> {
    match (arguments[0].items()?, arguments[0].form()) {
        ([], Some(Form::Uniform(kind) | Form::Set(kind))) => Ok(Data::Null(kind.clone()).into()),
        ([], _) => Ok(Value::null()),
        ([only], _) => Ok(only.clone()),
        _ => Err(Failure::Invalid),
    }
}
