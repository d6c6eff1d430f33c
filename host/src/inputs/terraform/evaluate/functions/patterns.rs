//! Regular expressions.

use regex_lite::{Captures, Regex, RegexBuilder};

use super::super::types::Type;
use super::super::value::{BYTES_PER_WEIGHT, Data, Form, Value};
use super::super::{Failure, Result, Site, allow_bytes};

const MAX_PATTERN_BYTES: usize = 1 << 18;

pub fn compile(site: Site, pattern: &str, text: &str) -> Result<Regex> {
    // These mean something else to Terraform, as does ignoring the case of other than ASCII.
    let differs = ["&&", "--", "~~", "\\<", "\\>", "\\b{"].iter().any(|part| pattern.contains(part));
    if differs
        || pattern.contains("(?") && !(pattern.is_ascii() && text.is_ascii())
        || pattern.contains("\\s") && text.contains('\x0b')
    {
        return Err(Failure::Unsure);
    }
    site.spend(pattern.len().saturating_mul(1 + text.len() / BYTES_PER_WEIGHT))?;
    RegexBuilder::new(pattern).size_limit(MAX_PATTERN_BYTES).build().map_err(|_| Failure::Unsure)
}

/// A match is its text, or the list of its groups, or an object of its named groups.
fn found(pattern: &Regex, captures: Option<&Captures>) -> Result<Value> {
    let group = |index| {
        captures
            .and_then(|all| all.get(index))
            .map_or(Data::Null(Type::String).into(), |group| Value::from(group.as_str()))
    };
    let names: Vec<_> =
        pattern.capture_names().enumerate().filter_map(|(index, name)| Some((name?.into(), group(index)))).collect();
    match (pattern.captures_len() - 1, names.len()) {
        (0, _) => Ok(group(0)),
        (groups, 0) => Ok(Value::tuple((1..=groups).map(group).collect())),
        (groups, named) if groups == named => Ok(Value::object(names.into_iter().collect())),
        _ => Err(Failure::Invalid),
    }
}

pub fn regex(site: Site, arguments: &[Value]) -> Result<Value> {
    let text = arguments[1].text()?;
    let pattern = compile(site, &arguments[0].text()?, &text)?;
    found(&pattern, Some(&pattern.captures(&text).ok_or(Failure::Invalid)?))
}

pub fn regexall(site: Site, arguments: &[Value]) -> Result<Value> {
    let text = arguments[1].text()?;
    let (pattern, mut all) = (compile(site, &arguments[0].text()?, &text)?, Vec::new());
    for captures in pattern.captures_iter(&text) {
        // Each search may read on to the end of the text.
        site.spend(captures.len() + text.len() / BYTES_PER_WEIGHT)?;
        all.push(found(&pattern, Some(&captures))?);
    }
    let kind = Type::of(&found(&pattern, None)?);
    Ok(Value::sequence(Form::Uniform(kind), all))
}

pub fn replace(site: Site, arguments: &[Value]) -> Result<Value> {
    let (text, old, new) = (arguments[0].text()?, arguments[1].text()?, arguments[2].text()?);
    let Some(pattern) = old.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) else {
        allow_bytes(text.matches(&*old).count().saturating_mul(new.len()))?;
        return Ok(text.replace(&*old, &new).into());
    };
    let (pattern, mut replaced, mut done) = (compile(site, pattern, &text)?, String::new(), 0);
    for captures in pattern.captures_iter(&text) {
        let whole = captures.get(0).ok_or(Failure::Unsure)?;
        site.spend(1 + (text.len() + new.len()) / BYTES_PER_WEIGHT)?;
        allow_bytes(replaced.len() + new.len() + whole.len().saturating_mul(new.matches('$').count()))?;
        replaced.push_str(&text[done..whole.start()]);
        captures.expand(&new, &mut replaced);
        done = whole.end();
    }
    Ok((replaced + &text[done..]).into())
}
