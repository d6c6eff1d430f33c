//! Go's `fmt.Sprintf`, as OPA calls it.
//!
//! A verb that does not fit its value gives Go's `%!d(string=a)`. regorus makes the call undefined,
//! which drops the finding that the message was for.

use regorus::Value;

use super::{Answer, original, text};

/// What stands between `%` and the verb.
#[derive(Default)]
struct Spec<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
}

/// OPA hands Go numbers as numbers, and all else as its text.
enum Argument {
    Integer(i128),
    Float(f64),
    Text(String),
}

pub fn format(mut rest: &str, values: &[&Value]) -> Answer<String> {
    let arguments = values.iter().map(|value| Argument::new(value)).collect::<Answer<Vec<_>>>()?;
    let (mut result, mut next, mut is_indexed) = (String::new(), 0, false);
    while let Some((before, after)) = rest.split_once('%') {
        result += before;
        rest = after;
        let flags = skip(&mut rest, "+-# 0");
        let width = number(&mut rest);
        let precision = (!skip(&mut rest, ".").is_empty()).then(|| number(&mut rest));
        if !skip(&mut rest, "[").is_empty() {
            (next, is_indexed) = (number(&mut rest).wrapping_sub(1), true);
            skip(&mut rest, "]");
        }
        let Some(verb) = rest.chars().next() else {
            result += "%!(NOVERB)";
            break;
        };
        rest = &rest[verb.len_utf8()..];
        match arguments.get(next) {
            _ if verb == '%' => result.push('%'),
            Some(argument) => {
                result += &argument.format(verb, &Spec { flags, width, precision })?;
                next += 1;
            }
            None => result += &format!("%!{verb}({})", if is_indexed { "BADINDEX" } else { "MISSING" }),
        }
    }
    result += rest;
    if !is_indexed && next < arguments.len() {
        let extra = arguments[next..].iter().map(|argument| argument.with_type(&Spec::default()));
        result += &format!("%!(EXTRA {})", extra.collect::<Answer<Vec<_>>>()?.join(", "));
    }
    Ok(result)
}

fn skip<'a>(rest: &mut &'a str, set: &str) -> &'a str {
    let skipped;
    (skipped, *rest) = rest.split_at(rest.find(|c| !set.contains(c)).unwrap_or(rest.len()));
    skipped
}

fn number(rest: &mut &str) -> usize {
    skip(rest, "0123456789").parse::<u16>().map_or(0, usize::from)
}

impl Argument {
    fn new(value: &Value) -> Answer<Self> {
        Ok(match value {
            Value::Number(_) if let Ok(integer) = value.as_i128() => Self::Integer(integer),
            Value::Number(_) if let Ok(float) = value.as_f64() => Self::Float(float),
            Value::String(text) => Self::Text(text.to_string()),
            _ => Self::Text(rego(value)?),
        })
    }

    fn type_name(&self) -> &str {
        match self {
            Self::Integer(_) => "int",
            Self::Float(_) => "float64",
            Self::Text(_) => "string",
        }
    }

    fn with_type(&self, spec: &Spec) -> Answer<String> {
        Ok(format!("{}={}", self.type_name(), self.format('v', spec)?))
    }

    fn format(&self, verb: char, spec: &Spec) -> Answer<String> {
        let shortened = |text: &str| text.chars().take(spec.precision.unwrap_or(usize::MAX)).collect::<String>();
        let signed = |is_negative, digits: String| {
            let plus = ["+", " "].into_iter().find(|flag| spec.flags.contains(flag) && verb != 'v');
            spec.pad(if is_negative { "-" } else { plus.unwrap_or_default() }, &digits)
        };
        let formatted = match (self, verb) {
            (_, 'T') => spec.pad("", self.type_name()),
            (Self::Text(text), 'q' | 'v') if verb == 'q' || spec.flags.contains('#') => {
                spec.pad("", &quote(&shortened(text))?)
            }
            (Self::Text(text), 's' | 'v') => spec.pad("", &shortened(text)),
            (Self::Text(text), 'x' | 'X') => spec.pad("", &hex(text.as_bytes())),
            (Self::Integer(n), 'd' | 'v' | 'b' | 'o' | 'x' | 'X') => {
                let (size, least) = (n.unsigned_abs(), spec.precision.unwrap_or(0));
                let (prefix, digits) = match verb {
                    'b' => ("0b", format!("{size:0least$b}")),
                    'o' => ("0", format!("{size:0least$o}")),
                    'x' | 'X' => ("0x", format!("{size:0least$x}")),
                    _ => ("", format!("{size:0least$}")),
                };
                signed(*n < 0, if spec.flags.contains('#') { format!("{prefix}{digits}") } else { digits })
            }
            (Self::Integer(n), 'c' | 'q') => {
                let character = u32::try_from(*n).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER);
                spec.pad("", &if verb == 'c' { character.to_string() } else { format!("'{character}'") })
            }
            (Self::Integer(n), 'U') => spec.pad("", &format!("U+{n:04X}")),
            // regorus does not tell 2.0 from 2, so an integer may be a float to Go.
            (Self::Integer(n), 'e' | 'E' | 'f' | 'F' | 'g' | 'G') => Self::Float(*n as f64).format(verb, spec)?,
            (Self::Float(x), 'e' | 'E' | 'f' | 'F' | 'g' | 'G' | 'v') => {
                signed(*x < 0.0, float(x.abs(), verb.to_ascii_lowercase(), spec.precision))
            }
            _ => return Ok(format!("%!{verb}({})", self.with_type(spec)?)),
        };
        Ok(if "XEG".contains(verb) { formatted.to_uppercase() } else { formatted })
    }
}

impl Spec<'_> {
    fn pad(&self, sign: &str, body: &str) -> String {
        let room = self.width.saturating_sub(sign.len() + body.chars().count());
        match (self.flags.contains('-'), self.flags.contains('0')) {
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

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn quote(string: &str) -> Answer<String> {
    Ok(text(&original("sprintf", &["%q".into(), vec![Value::from(string)].into()])?)?.into())
}

/// A value as Rego source.
pub fn rego(value: &Value) -> Answer<String> {
    let (open, parts, close): (_, Answer<Vec<_>>, _) = match value {
        Value::String(text) => return quote(text),
        Value::Set(items) if items.is_empty() => return Ok("set()".into()),
        Value::Set(items) => ("{", items.iter().map(rego).collect(), "}"),
        Value::Array(items) => ("[", items.iter().map(rego).collect(), "]"),
        Value::Object(entries) => {
            let entry = |(key, value)| Ok(format!("{}: {}", rego(key)?, rego(value)?));
            ("{", entries.iter_sorted().map(entry).collect(), "}")
        }
        _ => return Ok(value.to_string()),
    };
    Ok([open, &parts?.join(", "), close].concat())
}
