//! Reads a builtin's arguments, where a wrong type makes the call undefined, and builds its result.

use regorus::Value;
use regorus::value::{Object, Set};

use super::{Answer, Fault};

pub fn defined<T>(value: Option<T>) -> Answer<T> {
    value.ok_or(Fault::Undefined)
}

pub fn text(value: &Value) -> Answer<&str> {
    let Value::String(text) = value else { return Err(Fault::Undefined) };
    Ok(text)
}

pub fn integer(value: &Value) -> Answer<i64> {
    let Value::Number(number) = value else { return Err(Fault::Undefined) };
    defined(number.as_i64())
}

pub fn elements(value: &Value) -> Answer<&[Value]> {
    let Value::Array(items) = value else { return Err(Fault::Undefined) };
    Ok(items.as_slice())
}

pub fn members(value: &Value) -> Answer<&Set> {
    let Value::Set(items) = value else { return Err(Fault::Undefined) };
    Ok(items)
}

pub fn entries(value: &Value) -> Answer<&Object> {
    let Value::Object(entries) = value else { return Err(Fault::Undefined) };
    Ok(entries)
}

/// What an array or a set holds.
pub fn items(value: &Value) -> Answer<Vec<&Value>> {
    Ok(match value {
        Value::Set(items) => items.iter_sorted().collect(),
        _ => elements(value)?.iter().collect(),
    })
}

/// The strings of an array or a set.
pub fn texts(value: &Value) -> Answer<Vec<&str>> {
    items(value)?.into_iter().map(text).collect()
}

pub fn array(items: impl IntoIterator<Item: Into<Value>>) -> Value {
    items.into_iter().map(Into::into).collect::<Vec<_>>().into()
}

pub fn set(items: impl IntoIterator<Item: Into<Value>>) -> Value {
    items.into_iter().map(Into::into).collect::<Set>().into()
}

pub fn object(entries: impl IntoIterator<Item = (impl Into<Value>, Value)>) -> Value {
    entries.into_iter().map(|(key, value)| (key.into(), value)).collect::<Object>().into()
}

/// A string of Go may hold any bytes, and one of regorus may not.
pub fn from_bytes(bytes: Vec<u8>) -> Answer {
    String::from_utf8(bytes).map(Value::from).map_err(|_| Fault::Unsupported("gives bytes that are not UTF-8".into()))
}
