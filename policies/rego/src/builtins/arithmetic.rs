//! OPA's arithmetic. Numbers are rounded to 64 binary digits, where an `f64` has 53,
//! and each result is the shortest decimal that rounds to the same. That is why `0.1 + 0.2 == 0.3`.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::BTreeMap;

use num_bigint::{BigInt, Sign};
use regorus::Value;

use super::values::defined;
use super::{Answer, Fault};

const PRECISION: i64 = 64;

/// An `f64` holds any decimal of this many digits.
const SHORT: usize = 15;

thread_local! {
    /// regorus has only `f64`, so a longer result is carried by an `f64` next to it. This has its digits.
    static LONG_FRACTIONS: RefCell<BTreeMap<u64, String>> = const { RefCell::new(BTreeMap::new()) };
}

/// The digits of a result that no `f64` holds.
pub fn long_fraction(value: &Value) -> Option<String> {
    if value.as_number().ok()?.is_integer() {
        return None;
    }
    let bits = value.as_f64().ok()?.to_bits();
    LONG_FRACTIONS.with_borrow(|fractions| fractions.get(&bits).cloned())
}

/// A number, as an exact ratio. The denominator is positive.
pub struct Ratio {
    pub numerator: BigInt,
    pub denominator: BigInt,
}

impl Ratio {
    pub fn of(value: &Value) -> Answer<Self> {
        let Value::Number(number) = value else { return Err(Fault::Undefined) };
        defined(Self::parse(&long_fraction(value).unwrap_or_else(|| number.format_decimal())))
    }

    /// Reads such as `-1.5e3`.
    pub fn parse(text: &str) -> Option<Self> {
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        if text.contains('_') || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let exponent = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
        let digits = Self { numerator: [whole, fraction].concat().parse().ok()?, denominator: 1.into() };
        Some(digits.scaled(10, exponent))
    }

    /// This times `base` to the power of `exponent`.
    fn scaled(&self, base: u8, exponent: i64) -> Self {
        let power = |exponent: i64| BigInt::from(base).pow(exponent.max(0) as u32);
        Self { numerator: &self.numerator * power(exponent), denominator: &self.denominator * power(-exponent) }
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        (&self.numerator * &other.denominator).cmp(&(&other.numerator * &self.denominator))
    }

    /// The nearest `mantissa * 2^exponent` of 64 binary digits, without its sign. A tie goes to the even one.
    fn binary(&self) -> (u128, i64) {
        let mut exponent = self.numerator.bits() as i64 - self.denominator.bits() as i64 - PRECISION;
        loop {
            let scaled = self.scaled(2, -exponent);
            let (numerator, denominator) = (scaled.numerator.magnitude(), scaled.denominator.magnitude());
            let mantissa = u128::try_from(numerator / denominator).unwrap_or(u128::MAX);
            if mantissa >> PRECISION != 0 {
                exponent += 1;
                continue;
            }
            let rest = (numerator % denominator * 2_u8).cmp(denominator);
            let mantissa = mantissa + u128::from(rest.is_gt() || rest.is_eq() && mantissa % 2 == 1);
            return if mantissa >> PRECISION == 0 { (mantissa, exponent) } else { (mantissa / 2, exponent + 1) };
        }
    }

    pub fn truncated(&self) -> BigInt {
        &self.numerator / &self.denominator
    }

    /// Of a fraction whose denominator is a power of ten.
    fn to_decimal(&self) -> String {
        let places = self.denominator.to_string().len() - 1;
        let mut digits = format!("{:0width$}", self.numerator.magnitude(), width = places + 1);
        digits.insert(digits.len() - places, '.');
        [if self.numerator.sign() == Sign::Minus { "-" } else { "" }, digits.trim_end_matches('0')].concat()
    }

    /// To 64 binary digits.
    pub fn rounded(&self) -> Self {
        let (mantissa, exponent) = self.binary();
        let numerator = BigInt::from_biguint(self.numerator.sign(), mantissa.into());
        Self { numerator, denominator: 1.into() }.scaled(2, exponent)
    }

    fn into_value(self) -> Answer {
        if self.numerator.sign() == Sign::NoSign {
            return Ok(0.into());
        }
        let sign = if self.numerator.sign() == Sign::Minus { "-" } else { "" };
        let (mantissa, exponent) = self.binary();
        let (digits, exponent) = shortest_decimal(mantissa, exponent);
        from_decimal(&format!("{sign}{digits}e{exponent}"))
    }
}

/// The fewest digits, and their power of ten, that lie within half a step of `mantissa * 2^exponent`.
fn shortest_decimal(mantissa: u128, exponent: i64) -> (u128, i64) {
    let half_step = BigInt::from(if exponent > 0 { 2 } else { 5 }).pow((exponent - 1).unsigned_abs() as u32);
    let [lower, exact, upper] =
        [2 * mantissa - 1, 2 * mantissa, 2 * mantissa + 1].map(|halves| (&half_step * halves).to_string());
    let point = exact.len() as i64 + (exponent - 1).min(0);
    let [lower, exact, upper] = [&lower, &exact, &upper].map(|digits| digits.trim_end_matches('0').as_bytes());
    let digit = |digits: &[u8], at: usize| digits.get(at).map_or(0, |digit| u128::from(digit - b'0'));
    let ends_count = mantissa.is_multiple_of(2);
    let mut digits = 0;
    for at in 0..exact.len() {
        let (low, own, high, length) = (digit(lower, at), digit(exact, at), digit(upper, at), at + 1);
        digits = digits * 10 + own;
        let may_cut = low != own || ends_count && length == lower.len();
        let may_raise = high != own && (ends_count || own + 1 < high || length < upper.len());
        if may_cut || may_raise {
            let is_tie = digit(exact, length) == 5 && length + 1 == exact.len();
            let is_nearer_above = if is_tie { own % 2 == 1 } else { digit(exact, length) >= 5 };
            return (digits + u128::from(may_raise && (!may_cut || is_nearer_above)), point - length as i64);
        }
    }
    (digits, point - exact.len() as i64)
}

/// The number that `text`, such as `-1.5e3`, spells.
pub fn from_decimal(text: &str) -> Answer {
    let nearest: f64 = defined(text.parse().ok())?;
    let digits = text.split(['e', 'E']).next().unwrap_or_default().replace(['-', '+', '.'], "");
    let length = digits.trim_matches('0').len();
    if length == 0 {
        return Ok(0.into());
    }
    let too_long = || Fault::Unsupported(format!("cannot hold the number {text}"));
    if !nearest.is_normal() {
        return Err(too_long());
    }
    if length <= SHORT && nearest.fract() != 0.0 {
        return Ok(nearest.into());
    }
    let exact = defined(Ratio::parse(text))?;
    if (&exact.numerator % &exact.denominator).sign() == Sign::NoSign {
        return Ok(from_integer(exact.truncated()));
    }
    let side = exact.compare(&defined(Ratio::parse(&nearest.to_string()))?);
    if side.is_eq() {
        return Ok(nearest.into());
    }
    if nearest.abs() >= 1e15 {
        return Err(too_long());
    }
    // The carrier is on the same side of `nearest` as the result, so both compare alike with a literal.
    let step = if side.is_lt() { f64::next_down } else { f64::next_up };
    let digits = exact.to_decimal();
    LONG_FRACTIONS.with_borrow_mut(|fractions| {
        let mut carrier = step(nearest);
        while is_short(carrier) || *fractions.entry(carrier.to_bits()).or_insert_with(|| digits.clone()) != digits {
            carrier = step(carrier);
        }
        Ok(carrier.into())
    })
}

/// Whether a policy or an input is likely to hold this number.
fn is_short(number: f64) -> bool {
    format!("{number:.*e}", SHORT - 1).parse() == Ok(number)
}

pub fn from_integer(integer: BigInt) -> Value {
    Value::Number(integer.into())
}

/// `None` for a fraction, and for what is not a number.
pub fn to_integer(value: &Value) -> Option<BigInt> {
    let Value::Number(number) = value else { return None };
    match number.as_i64() {
        Some(small) => Some(small.into()),
        None if number.is_integer() => Some(Ratio::of(value).ok()?.rounded().truncated()),
        None => None,
    }
}

#[derive(Clone, Copy)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Operation {
    pub fn apply(self, left: &Value, right: &Value) -> Answer {
        let (Value::Number(a), Value::Number(b)) = (left, right) else { return Err(Fault::Undefined) };
        if let Some(result) = a.as_i64().zip(b.as_i64()).and_then(|(a, b)| self.on_small_integers(a, b)) {
            return Ok(result.into());
        }
        self.on_ratios(Ratio::of(left)?.rounded(), Ratio::of(right)?.rounded())?.into_value()
    }

    fn on_small_integers(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => a.checked_div(b).filter(|quotient| quotient * b == a),
        }
    }

    fn on_ratios(self, left: Ratio, right: Ratio) -> Answer<Ratio> {
        let (Ratio { numerator: a, denominator: b }, Ratio { numerator: c, denominator: d }) = (left, right);
        let (numerator, denominator) = match (self, c.sign()) {
            (Self::Add, _) => (a * &d + c * &b, b * d),
            (Self::Subtract, _) => (a * &d - c * &b, b * d),
            (Self::Multiply, _) => (a * c, b * d),
            (Self::Divide, Sign::Plus) => (a * d, b * c),
            (Self::Divide, Sign::Minus) => (-a * d, b * -c),
            (Self::Divide, Sign::NoSign) => return Err(Fault::Undefined),
        };
        Ok(Ratio { numerator, denominator })
    }
}
