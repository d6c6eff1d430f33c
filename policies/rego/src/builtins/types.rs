//! Builtins that tell the type of a value.

use regorus::Value;

use super::values::{array, defined, items, set};
use super::{Answer, Builtin};

pub const BUILTINS: &[Builtin] = &[
    ("is_array", 1, |a| Ok((type_name(&a[0]) == "array").into())),
    ("is_boolean", 1, |a| Ok((type_name(&a[0]) == "boolean").into())),
    ("is_null", 1, |a| Ok((type_name(&a[0]) == "null").into())),
    ("is_number", 1, |a| Ok((type_name(&a[0]) == "number").into())),
    ("is_object", 1, |a| Ok((type_name(&a[0]) == "object").into())),
    ("is_set", 1, |a| Ok((type_name(&a[0]) == "set").into())),
    ("is_string", 1, |a| Ok((type_name(&a[0]) == "string").into())),
    ("type_name", 1, |a| Ok(type_name(&a[0]).into())),
    // Only Rego v0 has these.
    ("cast_array", 1, |a| Ok(array(items(&a[0])?.into_iter().cloned()))),
    ("cast_boolean", 1, |a| only(&a[0], "boolean")),
    ("cast_null", 1, |a| only(&a[0], "null")),
    ("cast_object", 1, |a| only(&a[0], "object")),
    ("cast_set", 1, |a| Ok(set(items(&a[0])?.into_iter().cloned()))),
    ("cast_string", 1, |a| only(&a[0], "string")),
];

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Array(_) => "array",
        Value::Bool(_) => "boolean",
        Value::Null | Value::Undefined => "null",
        Value::Number(_) => "number",
        Value::Object(_) => "object",
        Value::Set(_) => "set",
        Value::String(_) => "string",
    }
}

fn only(value: &Value, wanted: &str) -> Answer {
    defined((type_name(value) == wanted).then(|| value.clone()))
}
