//! Go's `fmt.Sprintf`, as OPA calls it.
//!
//! A verb that does not fit its value gives Go's `%!d(string=a)`. regorus makes the call undefined,
//! which drops the finding that the message was for.

use std::borrow::Cow;
use std::mem::discriminant;

use num_bigint::{BigInt, Sign};
use regorus::Value;

use super::spelling::{self, is_printable, write_quoted, write_rego};
use super::{Answer, Fault};

/// What stands between `%` and the verb.
#[derive(Default)]
struct Spec<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
}

/// OPA hands Go numbers as numbers, and all else as its text.
enum Argument<'a> {
    Integer(i64),
    Large(BigInt),
    Float(f64),
    Text(Cow<'a, str>),
}

pub fn format(mut rest: &str, values: &[Value]) -> Answer<String> {
    let (mut result, mut next, mut is_indexed) = (String::with_capacity(2 * rest.len()), 0, false);
    while let Some((before, after)) = rest.split_once('%') {
        result += before;
        rest = after;
        let flags = skip(&mut rest, "+-# 0");
        let width = number(&mut rest)?;
        let precision = if rest.len() > 1 && strip(&mut rest, '.') { Some(number(&mut rest)?) } else { None };
        if strip(&mut rest, '[') {
            (next, is_indexed) = (number(&mut rest)?.wrapping_sub(1), true);
            if !strip(&mut rest, ']') || next >= values.len() || rest.starts_with(|c| "0123456789.[".contains(c)) {
                return Err(unsupported("this index"));
            }
        }
        let Some(verb) = rest.chars().next() else {
            result += "%!(NOVERB)";
            break;
        };
        rest = &rest[verb.len_utf8()..];
        let spec = Spec { flags, width, precision };
        match (verb, values.get(next)) {
            ('*', _) => return Err(unsupported("`*` for a width")),
            ('%', _) => result.push('%'),
            (_, None) => result += &format!("%!{verb}(MISSING)"),
            (_, Some(value)) => {
                match value {
                    Value::String(text) if after.starts_with(['s', 'v']) => result += text,
                    Value::Array(_) | Value::Set(_) | Value::Object(_) if after.starts_with(['s', 'v']) => {
                        write_rego(value, &mut result);
                    }
                    _ => result += &Argument::new(value, verb).format(verb, &spec)?,
                }
                next += 1;
            }
        }
    }
    result += rest;
    if !is_indexed && next < values.len() {
        let extra = values[next..].iter().map(|value| Argument::new(value, 'v').with_type(&Spec::default()));
        result += &format!("%!(EXTRA {})", extra.collect::<Answer<Vec<_>>>()?.join(", "));
    }
    Ok(result)
}

fn unsupported(what: &str) -> Fault {
    Fault::Unsupported(format!("cannot use {what}"))
}

fn strip(rest: &mut &str, prefix: char) -> bool {
    rest.strip_prefix(prefix).map(|after| *rest = after).is_some()
}

fn skip<'a>(rest: &mut &'a str, set: &str) -> &'a str {
    let skipped;
    (skipped, *rest) = rest.split_at(rest.find(|c| !set.contains(c)).unwrap_or(rest.len()));
    skipped
}

fn number(rest: &mut &str) -> Answer<usize> {
    match skip(rest, "0123456789") {
        "" => Ok(0),
        digits => digits.parse::<u16>().map(usize::from).map_err(|_| unsupported("so large a width")),
    }
}

impl<'a> Argument<'a> {
    fn new(value: &'a Value, verb: char) -> Self {
        let Value::Number(number) = value else { return Self::Text(spelling::plain(value)) };
        // To Go, `2.0` is a float in a policy and an integer in an input. The verb tells which was meant.
        let has_point = matches!(Value::from(0.5), Value::Number(half) if discriminant(&half) == discriminant(number));
        match number.as_i64() {
            Some(integer) if !has_point || !"eEfFgG".contains(verb) => Self::Integer(integer),
            None if !has_point && let Ok(large) = number.format_decimal().parse() => Self::Large(large),
            _ => Self::Float(spelling::number(value).parse().unwrap_or_default()),
        }
    }

    fn type_name(&self) -> &str {
        match self {
            Self::Integer(_) => "int",
            Self::Large(_) => "*big.Int",
            Self::Float(_) => "float64",
            Self::Text(_) => "string",
        }
    }

    fn with_type(&self, spec: &Spec) -> Answer<String> {
        Ok(format!("{}={}", self.type_name(), self.format_as('v', spec)?))
    }

    fn format(&self, verb: char, spec: &Spec) -> Answer<String> {
        // With `%v`, these two flags ask for Go's own syntax.
        match (verb, self) {
            ('v', Self::Text(_)) if spec.has('#') => {
                self.format_as('q', &Spec { flags: &spec.flags.replace(['#', '+'], ""), ..*spec })
            }
            ('v', Self::Integer(_) | Self::Float(_)) if !spec.flags.is_empty() => {
                self.format_as('v', &Spec { flags: &spec.flags.replace(['#', '+'], ""), ..*spec })
            }
            _ => self.format_as(verb, spec),
        }
    }

    fn format_as(&self, verb: char, spec: &Spec) -> Answer<String> {
        let shortened = |text: &str| text.chars().take(spec.precision.unwrap_or(usize::MAX)).collect::<String>();
        let is_plain = spec.precision.is_none() && !spec.flags.contains(['+', '#', ' ']);
        let formatted = match (self, verb) {
            (_, 'T') => spec.pad("", &shortened(self.type_name())),
            (Self::Text(text), 's' | 'v') => spec.pad("", &shortened(text)),
            (Self::Text(text), 'q') if !spec.flags.contains(['+', '#']) => {
                let mut quoted = String::new();
                write_quoted(&shortened(text), &mut quoted);
                spec.pad("", &quoted)
            }
            (Self::Text(text), 'x' | 'X') if is_plain => spec.pad("", &hex::encode(text.as_bytes())),
            (Self::Integer(n), 'd' | 'v') if is_plain => spec.pad(spec.sign(*n < 0), &n.unsigned_abs().to_string()),
            (Self::Integer(n), 'd' | 'v' | 'b' | 'o' | 'x' | 'X') => integer(&(*n).into(), verb, spec)?,
            // So large a number was written with an exponent, which OPA keeps.
            (Self::Large(n), _) if n.bits() >= f64::MAX_EXP as u64 => return Err(unsupported("so large a number")),
            (Self::Large(n), 'd' | 'v' | 's' | 'b' | 'o' | 'x' | 'X') => integer(n, verb, spec)?,
            (Self::Integer(n), 'c') => spec.pad("", &character(*n).to_string()),
            (Self::Integer(n), 'q') if is_plain && is_printable(character(*n)) && !"'\\".contains(character(*n)) => {
                spec.pad("", &format!("'{}'", character(*n)))
            }
            (Self::Integer(n), 'U') if is_plain && !spec.has('0') => spec.pad("", &format!("U+{n:04X}")),
            (Self::Float(x), 'e' | 'E' | 'f' | 'F' | 'g' | 'G' | 'v') if !spec.has('#') => {
                spec.pad(spec.sign(*x < 0.0), &float(x.abs(), verb.to_ascii_lowercase(), spec.precision))
            }
            (Self::Text(_), 'q' | 'x' | 'X')
            | (Self::Integer(_), 'q' | 'U' | 'O')
            | (Self::Float(_), 'e' | 'E' | 'f' | 'F' | 'g' | 'G' | 'v' | 'b' | 'x' | 'X')
            | (Self::Large(_), _) => return Err(unsupported(&format!("`%{}{verb}` on this value", spec.flags))),
            _ => return Ok(format!("%!{verb}({})", self.with_type(spec)?)),
        };
        Ok(if "XEG".contains(verb) { formatted.to_uppercase() } else { formatted })
    }
}

fn character(code: i64) -> char {
    u32::try_from(code).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

fn integer(number: &BigInt, verb: char, spec: &Spec) -> Answer<String> {
    let (prefix, base) = match verb {
        'b' => ("0b", 2),
        'o' => ("0", 8),
        'x' | 'X' => ("0x", 16),
        _ => ("", 10),
    };
    if spec.has('#') && (verb == 'o' || spec.has('0')) {
        return Err(unsupported(&format!("`%{}{verb}`", spec.flags)));
    }
    let (prefix, sign) = (if spec.has('#') { prefix } else { "" }, spec.sign(number.sign() == Sign::Minus));
    let digits = number.magnitude().to_str_radix(base);
    // A precision is the least count of digits, and takes the place of the flag `0`.
    let with_spaces = Spec { flags: if spec.has('-') { "-" } else { "" }, ..*spec };
    Ok(match spec.precision {
        None => spec.pad(sign, &[prefix, &digits].concat()),
        Some(0) if digits == "0" => with_spaces.pad("", ""),
        Some(least) => with_spaces.pad(sign, &format!("{prefix}{digits:0>least$}")),
    })
}

impl Spec<'_> {
    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        if is_negative {
            "-"
        } else {
            ["+", " "].into_iter().find(|flag| self.flags.contains(flag)).unwrap_or_default()
        }
    }

    fn pad(&self, sign: &str, body: &str) -> String {
        let room = self.width.saturating_sub(sign.len() + body.chars().count());
        match (self.has('-'), self.has('0')) {
            (true, _) => [sign, body, &" ".repeat(room)].concat(),
            (false, true) => [sign, &"0".repeat(room), body].concat(),
            (false, false) => [&" ".repeat(room), sign, body].concat(),
        }
    }
}

fn float(x: f64, verb: char, precision: Option<usize>) -> String {
    let places = precision.unwrap_or(6);
    let scientific = match (verb, precision) {
        ('f', _) => return format!("{x:.places$}"),
        ('e', _) => format!("{x:.places$e}"),
        (_, Some(digits)) => format!("{:e}", format!("{x:.*e}", digits.saturating_sub(1)).parse().unwrap_or(x)),
        (_, None) => format!("{x:e}"),
    };
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    match exponent.parse::<i32>().unwrap_or(0) {
        exponent if verb == 'e' || !(-4..places.max(1) as i32).contains(&exponent) => {
            format!("{mantissa}e{exponent:+03}")
        }
        _ => scientific.parse().unwrap_or(x).to_string(),
    }
}
