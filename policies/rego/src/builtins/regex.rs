//! `regex.*`, with Go's syntax.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use regex_lite::{Regex, RegexBuilder, escape};
use regorus::Value;

use super::values::{array, integer, text};
use super::{Answer, Builtin, Fault, go_regex};

pub const BUILTINS: &[Builtin] = &[
    ("re_match", 2, is_match),
    ("regex.find_all_string_submatch_n", 3, |a| {
        let regex = compile(text(&a[0])?)?;
        let matches = regex.captures_iter(text(&a[1])?).take(limit(&a[2])?);
        Ok(array(matches.map(|groups| array(groups.iter().map(|group| group.map_or("", |group| group.as_str()))))))
    }),
    ("regex.find_n", 3, |a| {
        Ok(array(compile(text(&a[0])?)?.find_iter(text(&a[1])?).take(limit(&a[2])?).map(|found| found.as_str())))
    }),
    ("regex.is_valid", 1, |a| is_valid(&a[0])),
    ("regex.match", 2, is_match),
    ("regex.replace", 3, |a| Ok(compile(text(&a[1])?)?.replace_all(text(&a[0])?, text(&a[2])?).as_ref().into())),
    ("regex.split", 2, split),
    ("regex.template_match", 4, template_match),
];

/// What has been made from patterns. They may come from the input, so it has a bound.
pub struct Cache<T>(RefCell<BTreeMap<String, Rc<T>>>);

impl<T> Cache<T> {
    const MOST: usize = 1024;

    pub const fn new() -> Self {
        Self(RefCell::new(BTreeMap::new()))
    }

    pub fn get(&self, pattern: &str, make: impl FnOnce() -> Answer<T>) -> Answer<Rc<T>> {
        let mut all = self.0.borrow_mut();
        if let Some(made) = all.get(pattern) {
            return Ok(Rc::clone(made));
        }
        let made = Rc::new(make()?);
        if all.len() == Self::MOST {
            all.clear();
        }
        all.insert(pattern.into(), Rc::clone(&made));
        Ok(made)
    }
}

thread_local! {
    static COMPILED: Cache<Regex> = const { Cache::new() };
}

/// A bad pattern is an error. OPA makes it undefined, which switches the rule off for every input.
pub fn compile(pattern: &str) -> Answer<Rc<Regex>> {
    let make = || build(pattern).map_err(|why| Fault::Unsupported(format!("cannot use `{pattern}`: {why}")));
    COMPILED.with(|compiled| compiled.get(pattern, make))
}

fn build(pattern: &str) -> anyhow::Result<Regex> {
    let mut translated = go_regex::translate(pattern)?;
    // regex-lite has no Unicode tables, so classes and case are spelled out for it.
    if translated.needs_unicode {
        translated.pattern = regex_syntax::parse(&translated.pattern).map_err(cause)?.to_string();
    }
    Ok(RegexBuilder::new(&translated.pattern).nest_limit(250).build()?)
}

/// Without the translated pattern, which the author has not written.
fn cause(error: regex_syntax::Error) -> anyhow::Error {
    match error {
        regex_syntax::Error::Parse(error) => anyhow::anyhow!("{}", error.kind()),
        regex_syntax::Error::Translate(error) => anyhow::anyhow!("{}", error.kind()),
        other => anyhow::anyhow!("{other}"),
    }
}

fn is_valid(pattern: &Value) -> Answer {
    let Ok(pattern) = text(pattern) else { return Ok(false.into()) };
    match compile(pattern) {
        Ok(_) => Ok(true.into()),
        Err(fault) if go_regex::translate(pattern).is_ok_and(|translated| translated.may_be_valid_in_go()) => {
            Err(fault)
        }
        Err(_) => Ok(false.into()),
    }
}

fn limit(count: &Value) -> Answer<usize> {
    Ok(integer(count)?.try_into().unwrap_or(usize::MAX))
}

fn is_match(arguments: &[Value]) -> Answer {
    Ok(compile(text(&arguments[0])?)?.is_match(text(&arguments[1])?).into())
}

/// Go does not split at an empty match at either end.
fn split(arguments: &[Value]) -> Answer {
    let (pattern, text) = (text(&arguments[0])?, text(&arguments[1])?);
    let (mut parts, mut start) = (Vec::new(), 0);
    for found in compile(pattern)?.find_iter(text).filter(|found| found.end() > 0 && found.start() < text.len()) {
        parts.push(&text[start..found.start()]);
        start = found.end();
    }
    if !pattern.is_empty() || !text.is_empty() {
        parts.push(&text[start..]);
    }
    Ok(array(parts))
}

fn template_match(arguments: &[Value]) -> Answer {
    let (open, close) = (text(&arguments[2])?, text(&arguments[3])?);
    let (mut pattern, mut depth) = (String::new(), 0);
    for piece in text(&arguments[0])?.split_inclusive(|_| true) {
        let before = depth;
        depth += if piece == open { 1 } else { -i32::from(piece == close) };
        match (before, depth) {
            (_, ..0) => return Err(Fault::Undefined),
            (0, 0) => pattern += &escape(piece),
            (0, 1) => pattern += "(",
            (1, 0) => pattern += ")",
            _ => pattern += piece,
        }
    }
    if depth != 0 || open.len() != 1 || close.len() != 1 {
        return Err(Fault::Undefined);
    }
    let subject = text(&arguments[1])?;
    Ok(compile(&format!("^{pattern}$"))?.is_match(subject).into())
}
