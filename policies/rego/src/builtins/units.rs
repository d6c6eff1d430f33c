//! `units.*`: amounts such as `100m` and `1.5Gi`.

use num_bigint::BigInt;
use regorus::Value;

use super::arithmetic::{Ratio, from_decimal, from_integer};
use super::values::{defined, text};
use super::{Answer, Builtin, Fault};

pub const BUILTINS: &[Builtin] = &[("units.parse", 1, parse), ("units.parse_bytes", 1, parse_bytes)];

const LARGEST_EXPONENT: u64 = 1000;

fn amount_and_unit(value: &Value) -> Answer<(Ratio, String)> {
    let text = text(value)?.replace('"', "");
    // An `e` that no digit follows is the unit exa.
    let amount = &text[..text.find(|c| !"0123456789.+-eE".contains(c)).unwrap_or(text.len())];
    let amount = amount.trim_end_matches(['e', 'E']);
    let exponent = amount.split_once(['e', 'E']).and_then(|(_, exponent)| exponent.parse::<i64>().ok());
    if exponent.is_some_and(|exponent| exponent.unsigned_abs() > LARGEST_EXPONENT) {
        return Err(Fault::Unsupported(format!("cannot hold the number {amount}")));
    }
    Ok((defined(Ratio::parse(amount))?, text[amount.len()..].into()))
}

/// Of a unit in lower case, such as `k` or `gi`.
fn size(unit: &str) -> Answer<u64> {
    if unit.is_empty() {
        return Ok(1);
    }
    let (prefix, base) = unit.strip_suffix('i').map_or((unit, 1000_u64), |prefix| (prefix, 1024));
    let position = defined(["k", "m", "g", "t", "p", "e"].iter().position(|known| *known == prefix))?;
    Ok(base.pow(position as u32 + 1))
}

/// The result has ten decimal places at most.
fn parse(arguments: &[Value]) -> Answer {
    let (Ratio { numerator, denominator }, unit) = amount_and_unit(&arguments[0])?;
    let (numerator, denominator) = match unit.as_str() {
        // OPA's milli is the `f64` nearest to 0.001.
        "m" => (numerator * 1_152_921_504_606_847_u64, denominator << 60),
        _ => (numerator * size(&unit.to_ascii_lowercase())?, denominator),
    };
    if denominator == 1.into() {
        return Ok(from_integer(numerator));
    }
    let halves: BigInt = numerator * 20_000_000_000_u64 / denominator;
    from_decimal(&format!("{}e-10", &halves / 2 + &halves % 2))
}

fn parse_bytes(arguments: &[Value]) -> Answer {
    let (amount, unit) = amount_and_unit(&arguments[0])?;
    let unit = unit.to_ascii_lowercase();
    let size = size(unit.strip_suffix('b').filter(|prefix| !prefix.is_empty()).unwrap_or(&unit))?;
    let Ratio { numerator, denominator } = amount.rounded();
    Ok(from_integer(Ratio { numerator: numerator * size, denominator }.rounded().truncated()))
}
