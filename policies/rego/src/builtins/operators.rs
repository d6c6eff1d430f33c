//! The operators, under the names by which OPA calls them.

use std::cmp::Ordering;

use num_bigint::Sign;
use regorus::Value;

use super::arithmetic::{Operation, Ratio, from_integer, long_fraction, to_integer};
use super::values::{defined, elements, members};
use super::{Answer, Builtin, Fault, spelling};

pub const BUILTINS: &[Builtin] = &[
    ("and", 2, |a| Ok(members(&a[0])?.intersection(members(&a[1])?).into())),
    ("div", 2, |a| Operation::Divide.apply(&a[0], &a[1])),
    ("equal", 2, |a| Ok((a[0] == a[1]).into())),
    ("gt", 2, |a| Ok(compare(&a[0], &a[1]).is_gt().into())),
    ("gte", 2, |a| Ok(compare(&a[0], &a[1]).is_ge().into())),
    ("internal.member_2", 2, |a| Ok(is_member(&a[0], &a[1]).into())),
    ("internal.member_3", 3, |a| Ok((!matches!(a[2], Value::Set(_)) && child(&a[2], &a[0]) == Some(&a[1])).into())),
    ("internal.template_string", 1, template_string),
    ("lt", 2, |a| Ok(compare(&a[0], &a[1]).is_lt().into())),
    ("lte", 2, |a| Ok(compare(&a[0], &a[1]).is_le().into())),
    ("minus", 2, |a| match (&a[0], &a[1]) {
        (Value::Set(left), Value::Set(right)) => Ok(left.difference(right).into()),
        (left, right) => Operation::Subtract.apply(left, right),
    }),
    ("mul", 2, |a| Operation::Multiply.apply(&a[0], &a[1])),
    ("neq", 2, |a| Ok((a[0] != a[1]).into())),
    ("or", 2, |a| Ok(members(&a[0])?.union(members(&a[1])?).into())),
    ("plus", 2, |a| Operation::Add.apply(&a[0], &a[1])),
    ("rem", 2, remainder),
];

/// OPA's order of values. regorus puts sets before objects.
pub fn compare(left: &Value, right: &Value) -> Ordering {
    match (left, right) {
        (Value::Number(a), Value::Number(b)) => {
            let long = |value| Ratio::parse(&long_fraction(value)?);
            long(left).and_then(|left| Some(left.compare(&long(right)?))).unwrap_or_else(|| a.cmp(b))
        }
        (Value::Array(a), Value::Array(b)) => compare_in_turn(a.iter().collect(), b.iter().collect()),
        (Value::Set(a), Value::Set(b)) => compare_in_turn(sorted(a.iter()), sorted(b.iter())),
        (Value::Object(a), Value::Object(b)) => {
            let [a, b] = [a, b].map(|object| object.iter_sorted().flat_map(|(key, value)| [key, value]).collect());
            compare_in_turn(a, b)
        }
        (Value::Object(_), Value::Set(_)) => Ordering::Less,
        (Value::Set(_), Value::Object(_)) => Ordering::Greater,
        _ => left.cmp(right),
    }
}

fn compare_in_turn(left: Vec<&Value>, right: Vec<&Value>) -> Ordering {
    let first_difference = left.iter().zip(&right).map(|(a, b)| compare(a, b)).find(|order| order.is_ne());
    first_difference.unwrap_or(left.len().cmp(&right.len()))
}

pub fn sorted<'a>(values: impl IntoIterator<Item = &'a Value>) -> Vec<&'a Value> {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(|a, b| compare(a, b));
    values
}

fn is_member(value: &Value, collection: &Value) -> bool {
    match collection {
        Value::Array(items) => items.contains(value),
        Value::Set(items) => items.contains(value),
        Value::Object(entries) => entries.values().any(|held| held == value),
        _ => false,
    }
}

/// `collection[key]`.
pub fn child<'a>(collection: &'a Value, key: &Value) -> Option<&'a Value> {
    match (collection, key) {
        (Value::Array(items), Value::Number(index)) => items.get(index.as_u64()?.try_into().ok()?),
        (Value::Set(items), _) => items.get(key),
        (Value::Object(entries), _) => entries.get(key),
        _ => None,
    }
}

fn remainder(arguments: &[Value]) -> Answer {
    if let [Value::Number(a), Value::Number(b)] = arguments
        && let Some(rest) = a.as_i64().zip(b.as_i64()).and_then(|(a, b)| a.checked_rem(b))
    {
        return Ok(rest.into());
    }
    let divisor = defined(to_integer(&arguments[1]).filter(|divisor| divisor.sign() != Sign::NoSign))?;
    Ok(from_integer(defined(to_integer(&arguments[0]))? % divisor))
}

/// Each part is a literal, or the set of the values of an expression.
fn template_string(arguments: &[Value]) -> Answer {
    let mut result = String::new();
    for part in elements(&arguments[0])? {
        let value = match part {
            Value::Set(values) if values.len() > 1 => {
                return Err(Fault::Unsupported("must not have several values for one expression".into()));
            }
            Value::Set(values) => values.first(),
            literal => Some(literal),
        };
        result += &value.map_or("<undefined>".into(), spelling::plain);
    }
    Ok(result.into())
}
