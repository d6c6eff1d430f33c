//! The builtins that regorus lacks here, or answers differently from OPA.

mod arithmetic;
mod callable;
mod operators;
mod patterns;
mod sprintf;
mod time;
pub mod yaml;

use std::collections::BTreeSet;
use std::net::IpAddr;

use anyhow::Result;
use ipnet::IpNet;
use regorus::unstable::{BUILTINS, Expr, Ref, Span};
use regorus::{Source, Value};
use serde::Deserialize;
use sha2::{Digest, Sha256};

pub use callable::{Callable, find, printed};

/// Why a builtin has no value.
enum Fault {
    /// A wrong type or malformed text. OPA makes the call undefined.
    Undefined,
    /// OPA may have an answer, so going on could hide a finding.
    Unsupported(String),
}

/// This is how regorus reports a wrong type, and a value too deep for it.
impl From<anyhow::Error> for Fault {
    fn from(error: anyhow::Error) -> Self {
        let message = error.to_string();
        if message.contains("nesting limit") { Self::Unsupported(message) } else { Self::Undefined }
    }
}

type Answer<T = Value> = Result<T, Fault>;
type Builtin = (&'static str, u8, fn(&[Value]) -> Answer);

const OTHERS: &[Builtin] = &[
    ("array.flatten", 1, |a| {
        let flat = |item: &Value| item.as_array().map_or(vec![item.clone()], |inner| inner.iter().cloned().collect());
        Ok(array(a[0].as_array()?.iter().flat_map(flat)))
    }),
    ("base64.decode", 1, |a| original("base64.decode", &[text(&a[0])?.replace(['\r', '\n'], "").into()])),
    ("crypto.sha256", 1, |a| Ok(sprintf::hex(&Sha256::digest(text(&a[0])?)).into())),
    ("json.filter", 2, |a| original("json.filter", &[a[0].clone(), relative_paths(&a[1])?])),
    ("json.is_valid", 1, |a| Ok(text(&a[0]).is_ok_and(|text| Value::from_json_str(text).is_ok()).into())),
    ("json.remove", 2, |a| original("json.remove", &[a[0].clone(), relative_paths(&a[1])?])),
    ("json.marshal", 1, |a| {
        let json = a[0].to_json_str_compact()?;
        Ok(json.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026").into())
    }),
    ("net.cidr_contains", 2, cidr_contains),
    ("net.cidr_expand", 1, |a| {
        let network = cidr(&a[0])?;
        let hosts = network.subnets(network.max_prefix_len()).into_iter().flatten();
        Ok(set(hosts.map(|host| host.addr().to_string())))
    }),
    ("net.cidr_intersects", 2, |a| {
        let (left, right) = (cidr(&a[0])?, cidr(&a[1])?);
        Ok((left.contains(&right) || right.contains(&left)).into())
    }),
    ("net.cidr_is_valid", 1, |a| Ok(cidr(&a[0]).is_ok().into())),
    ("numbers.range", 2, |a| {
        a.iter().try_for_each(|end| end.as_i64().map(drop))?;
        original("numbers.range", a).map_err(|_| Fault::Unsupported("the range is too large".into()))
    }),
    ("parse_config", 2, parse_config),
    ("semver.compare", 2, |a| Ok((version(&a[0])?.cmp(&version(&a[1])?) as i64).into())),
    ("semver.is_valid", 1, |a| Ok(version(&a[0]).is_ok().into())),
    ("sprintf", 2, |a| Ok(sprintf::format(text(&a[0])?, &a[1].as_array()?.iter().collect::<Vec<_>>())?.into())),
    ("strings.replace_n", 2, replace_n),
    ("to_number", 1, |a| match text(&a[0]) {
        Ok(text) if let Ok(integer) = text.parse::<i128>() => Ok(integer.into()),
        Ok(text) => Ok(defined(text.parse::<f64>().ok().filter(|number| number.is_finite()))?.into()),
        Err(_) => original("to_number", a),
    }),
    ("trace", 1, |_| Ok(true.into())),
    ("yaml.is_valid", 1, |a| Ok(yaml_unmarshal(a).is_ok().into())),
    ("yaml.unmarshal", 1, yaml_unmarshal),
    // Only Rego v0 has these.
    ("all", 1, |a| Ok(items(&a[0])?.iter().all(|item| **item == true.into()).into())),
    ("any", 1, |a| Ok(items(&a[0])?.contains(&&true.into()).into())),
    ("cast_array", 1, |a| Ok(array(items(&a[0])?.into_iter().cloned()))),
    ("cast_set", 1, |a| Ok(set(items(&a[0])?.into_iter().cloned()))),
    ("net.cidr_overlap", 2, cidr_contains),
    ("set_diff", 2, |a| {
        let unwanted = a[1].as_set()?;
        Ok(set(a[0].as_set()?.iter().filter(|item| !unwanted.contains(item)).cloned()))
    }),
];

const REACHING_OUTSIDE: [&str; 8] = [
    "http.send",
    "net.lookup_ip_addr",
    "opa.runtime",
    "parse_combined_config_files",
    "parse_config_file",
    "rand.intn",
    "time.now_ns",
    "uuid.rfc4122",
];

fn ours() -> impl Iterator<Item = &'static Builtin> {
    [OTHERS, operators::BUILTINS, patterns::BUILTINS, time::BUILTINS].into_iter().flatten()
}

pub fn why_missing(name: &str) -> String {
    match REACHING_OUTSIDE.contains(&name) {
        true => format!("`{name}` reaches outside the sandbox, so it is not available"),
        false => format!("`{name}` is not a function of this policy, nor a builtin that poolguard has"),
    }
}

/// Calls the builtin of regorus that one of ours stands in for.
fn original(name: &str, arguments: &[Value]) -> Answer {
    let source = Source::from_contents(String::new(), name.into())?;
    let span = Span { source, line: 1, col: 1, start: 0, end: 0 };
    let place = Ref::new(Expr::Null { span: span.clone(), value: Value::Null, eidx: 0 });
    Ok(defined(BUILTINS.get(name))?.0(&span, &vec![place; arguments.len()], arguments, false)?)
}

fn defined<T>(value: Option<T>) -> Answer<T> {
    value.ok_or(Fault::Undefined)
}

fn text(value: &Value) -> Answer<&str> {
    Ok(value.as_string()?)
}

fn items(value: &Value) -> Answer<Vec<&Value>> {
    Ok(match value {
        Value::Set(items) => items.iter().collect(),
        _ => value.as_array()?.iter().collect(),
    })
}

fn array(items: impl IntoIterator<Item: Into<Value>>) -> Value {
    items.into_iter().map(Into::into).collect::<Vec<_>>().into()
}

fn set(items: impl IntoIterator<Item: Into<Value>>) -> Value {
    items.into_iter().map(Into::into).collect::<BTreeSet<_>>().into()
}

fn from_json(json: serde_json::Value) -> Answer {
    defined(Value::deserialize(&json).ok())
}

/// regorus ignores a path that starts with a slash.
fn relative_paths(paths: &Value) -> Answer {
    let relative = |path: &Value| text(path).map_or(path.clone(), |path| path.trim_start_matches('/').into());
    Ok(array(items(paths)?.into_iter().map(relative)))
}

fn cidr(value: &Value) -> Answer<IpNet> {
    defined(text(value)?.parse().ok())
}

fn cidr_contains(arguments: &[Value]) -> Answer {
    let inner = text(&arguments[1])?.parse::<IpAddr>().map(IpNet::from).or_else(|_| cidr(&arguments[1]))?;
    Ok(cidr(&arguments[0])?.contains(&inner).into())
}

fn yaml_unmarshal(arguments: &[Value]) -> Answer {
    let first = yaml::documents(text(&arguments[0])?).next();
    first.map_or(Ok(Value::Null), |document| from_json(defined(document)?))
}

/// conftest's way to write a test's input.
fn parse_config(arguments: &[Value]) -> Answer {
    let format = text(&arguments[0])?;
    match yaml::documents(text(&arguments[1])?)
        .collect::<Option<Vec<_>>>()
        .filter(|_| ["yaml", "json"].contains(&format))
    {
        Some(mut documents) if documents.len() == 1 => from_json(documents.remove(0)),
        Some(documents) => from_json(documents.into()),
        None => Err(Fault::Unsupported(format!("reads only valid `yaml` and `json`, and not this `{format}`"))),
    }
}

/// One pass over the text, so that a replacement is never replaced again.
fn replace_n(arguments: &[Value]) -> Answer {
    let pairs = arguments[0].as_object()?.iter_sorted().map(|(old, new)| Ok((text(old)?, text(new)?)));
    let pairs = pairs.collect::<Answer<Vec<_>>>()?;
    let (mut result, mut rest) = (String::new(), text(&arguments[1])?);
    while let Some(next) = rest.chars().next() {
        let same = &rest[..next.len_utf8()];
        let (old, new) =
            *pairs.iter().find(|(old, _)| !old.is_empty() && rest.starts_with(old)).unwrap_or(&(same, same));
        result += new;
        rest = &rest[old.len()..];
    }
    Ok(result.into())
}

/// A key that sorts by SemVer precedence. Unlike the `semver` crate, OPA takes a `v` and leading zeros.
fn version(value: &Value) -> Answer<impl Ord> {
    let text = text(value)?;
    let text = text.strip_prefix('v').unwrap_or(text).split('+').next().unwrap_or_default();
    let (release, suffix) = text.split_once('-').map_or((text, None), |(release, suffix)| (release, Some(suffix)));
    let numbers = release.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<u64>>>();
    let parts = || suffix.into_iter().flat_map(|suffix| suffix.split('.'));
    let is_valid = parts().all(|part| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'));
    let suffix: Vec<_> = parts().map(|part| part.parse::<u64>().map_err(|_| part)).collect();
    Ok((defined(numbers.filter(|numbers| numbers.len() == 3 && is_valid))?, suffix.is_empty(), suffix))
}
