//! Functions of numbers.

use hcl_edit::expr::BinaryOperator;

use super::super::operators::arithmetic;
use super::super::value::{Data, Value};
use super::super::{Failure, Result, Site};

pub fn round(value: &Value, direction: fn(f64) -> f64) -> Result<Value> {
    let number = match value.data {
        // Close to a whole number, the digits that are missing decide.
        Data::Rough(number) if (number - number.round()).abs() > 1e-6 && number.abs() < 1e9 => number,
        _ => value.number()?,
    };
    Ok((direction(number) + 0.0).into())
}

pub fn extreme(arguments: &[Value], pick: fn(f64, f64) -> f64) -> Result<Value> {
    let mut best = arguments[0].number()?;
    for argument in arguments {
        best = pick(best, argument.number()?);
    }
    Ok(best.into())
}

pub fn sum(_: Site, arguments: &[Value]) -> Result<Value> {
    let mut total = Value::from(0.0);
    let items = arguments[0].items()?;
    for item in items {
        total = arithmetic(BinaryOperator::Plus, &total, item)?;
    }
    if items.is_empty() { Err(Failure::Invalid) } else { Ok(total) }
}

pub fn pow(_: Site, arguments: &[Value]) -> Result<Value> {
    let whole = |argument: &Value| argument.whole().map_err(|_| Failure::Unsure);
    let exponent = u32::try_from(whole(&arguments[1])?).map_err(|_| Failure::Unsure)?;
    Ok((whole(&arguments[0])?.checked_pow(exponent).ok_or(Failure::Unsure)? as f64).into())
}

pub fn parseint(_: Site, arguments: &[Value]) -> Result<Value> {
    let (Data::String(text), base @ 2..=36) = (&arguments[0].data, arguments[1].whole()?) else {
        return Err(Failure::Unsure);
    };
    match i64::from_str_radix(text, base as u32) {
        Ok(number) => Ok((number as f64).into()),
        Err(_) if text.len() > 12 => Err(Failure::Unsure),
        Err(_) => Err(Failure::Invalid),
    }
}
