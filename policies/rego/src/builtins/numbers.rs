//! Builtins on numbers.

use num_bigint::{BigInt, Sign};
use regorus::Value;

use super::arithmetic::{Operation, Ratio, from_decimal, from_integer, to_integer};
use super::values::{array, defined, items};
use super::{Answer, Builtin, Fault};

pub const BUILTINS: &[Builtin] = &[
    ("abs", 1, |a| Operation::Multiply.apply(&a[0], &if a[0] < 0.into() { -1 } else { 1 }.into())),
    ("bits.and", 2, |a| Ok(from_integer(whole(&a[0])? & whole(&a[1])?))),
    ("bits.lsh", 2, |a| Ok(from_integer(whole(&a[0])? << places(&a[1])?))),
    ("bits.negate", 1, |a| Ok(from_integer(!whole(&a[0])?))),
    ("bits.or", 2, |a| Ok(from_integer(whole(&a[0])? | whole(&a[1])?))),
    ("bits.rsh", 2, |a| Ok(from_integer(whole(&a[0])? >> places(&a[1])?))),
    ("bits.xor", 2, |a| Ok(from_integer(whole(&a[0])? ^ whole(&a[1])?))),
    ("ceil", 1, |a| round_by(&a[0], |whole, _| (whole.sign() != Sign::Minus).into())),
    ("floor", 1, |a| round_by(&a[0], |whole, _| -BigInt::from(whole.sign() == Sign::Minus))),
    ("format_int", 2, |a| {
        let base = defined([2, 8, 10, 16].into_iter().find(|base| a[1] == Value::from(*base)))?;
        Ok(Ratio::of(&a[0])?.rounded().truncated().to_str_radix(base).into())
    }),
    ("numbers.range", 2, |a| range(&a[0], &a[1], &1.into())),
    ("numbers.range_step", 3, |a| range(&a[0], &a[1], &a[2])),
    ("product", 1, |a| fold(&a[0], 1, Operation::Multiply)),
    ("round", 1, |a| round_by(&a[0], |_, rest| rest.numerator * 2 / rest.denominator)),
    ("sum", 1, |a| fold(&a[0], 0, Operation::Add)),
    ("to_number", 1, to_number),
];

const LONGEST_RANGE: u32 = 10_000_000;

fn whole(value: &Value) -> Answer<BigInt> {
    defined(to_integer(value))
}

fn places(value: &Value) -> Answer<u16> {
    let places = defined(whole(value)?.to_biguint())?;
    places.try_into().map_err(|_| Fault::Unsupported(format!("shifts by at most {} places", u16::MAX)))
}

/// `step` gives what to add to the whole part of a fraction, from that part and the rest. OPA goes by the sign
/// of the whole part, so `floor(-0.5)` is 0 and `ceil(-0.5)` is 1.
fn round_by(value: &Value, step: fn(&BigInt, Ratio) -> BigInt) -> Answer {
    if let Some(whole) = to_integer(value) {
        return Ok(from_integer(whole));
    }
    let Ratio { numerator, denominator } = Ratio::of(value)?;
    let whole = &numerator / &denominator;
    Ok(from_integer(step(&whole, Ratio { numerator: numerator % &denominator, denominator }) + whole))
}

fn fold(numbers: &Value, start: i64, operation: Operation) -> Answer {
    items(numbers)?.into_iter().try_fold(start.into(), |total, number| operation.apply(&total, number))
}

fn range(first: &Value, last: &Value, step: &Value) -> Answer {
    let (distance, step) = (whole(last)? - whole(first)?, whole(step)?);
    if step.sign() != Sign::Plus {
        return Err(Fault::Undefined);
    }
    let steps = u32::try_from(distance.magnitude() / step.magnitude()).ok().filter(|steps| *steps < LONGEST_RANGE);
    let steps = steps.ok_or_else(|| Fault::Unsupported(format!("gives at most {LONGEST_RANGE} numbers")))?;
    let step = from_integer(if distance.sign() == Sign::Minus { -step } else { step });
    let numbers = std::iter::successors(Some(first.clone()), |number| Operation::Add.apply(number, &step).ok());
    Ok(array(numbers.take(steps as usize + 1)))
}

fn to_number(arguments: &[Value]) -> Answer {
    match &arguments[0] {
        Value::Null => Ok(0.into()),
        Value::Bool(truth) => Ok(i64::from(*truth).into()),
        Value::Number(_) => Ok(arguments[0].clone()),
        Value::String(text) if let Ok(small) = text.parse::<i64>() => Ok(small.into()),
        Value::String(text) if text.parse().is_ok_and(f64::is_finite) => from_decimal(text),
        Value::String(text) if is_spelled_as_in_go(text) => Err(Fault::Unsupported(format!("cannot read `{text}`"))),
        _ => Err(Fault::Undefined),
    }
}

/// Such as `0x1p4` and `1_000`.
fn is_spelled_as_in_go(text: &str) -> bool {
    let text = text.trim_start_matches(['+', '-']).to_ascii_lowercase();
    text.starts_with("0x") && text.contains('p')
        || !text.starts_with('_') && text.replace('_', "").parse().is_ok_and(f64::is_finite)
}
