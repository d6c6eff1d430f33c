//! `regex.*` and `glob.*`, with Go's syntax.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use regex_lite::{Regex, escape};
use regorus::Value;

use super::{Answer, Builtin, Fault, array, defined, items, text};

pub const BUILTINS: &[Builtin] = &[
    ("glob.match", 3, glob_match),
    ("glob.quote_meta", 1, |a| Ok(compile(r"[*?\\\[\]{}]")?.replace_all(text(&a[0])?, r"\$0").as_ref().into())),
    ("re_match", 2, is_match),
    ("regex.find_all_string_submatch_n", 3, |a| {
        let regex = compile(text(&a[0])?)?;
        let matches = regex.captures_iter(text(&a[1])?).take(limit(&a[2])?);
        Ok(array(matches.map(|groups| array(groups.iter().map(|group| group.map_or("", |group| group.as_str()))))))
    }),
    ("regex.find_n", 3, |a| {
        Ok(array(compile(text(&a[0])?)?.find_iter(text(&a[1])?).take(limit(&a[2])?).map(|found| found.as_str())))
    }),
    ("regex.is_valid", 1, |a| Ok(text(&a[0]).and_then(compile).is_ok().into())),
    ("regex.match", 2, is_match),
    ("regex.replace", 3, |a| Ok(compile(text(&a[1])?)?.replace_all(text(&a[0])?, text(&a[2])?).as_ref().into())),
    ("regex.split", 2, split),
    ("regex.template_match", 4, template_match),
];

thread_local! {
    static COMPILED: RefCell<BTreeMap<String, Rc<Regex>>> = const { RefCell::new(BTreeMap::new()) };
}

/// Patterns may come from the input, so the cache needs a bound.
const MOST_COMPILED: usize = 256;

/// A bad pattern is an error. OPA makes it undefined, which switches the rule off for every input.
fn compile(pattern: &str) -> Answer<Rc<Regex>> {
    COMPILED.with_borrow_mut(|compiled| {
        if let Some(regex) = compiled.get(pattern) {
            return Ok(Rc::clone(regex));
        }
        let regex = Regex::new(&from_go(pattern));
        let regex = Rc::new(regex.map_err(|why| Fault::Unsupported(format!("cannot use `{pattern}`: {why}")))?);
        if compiled.len() == MOST_COMPILED {
            compiled.clear();
        }
        compiled.insert(pattern.into(), Rc::clone(&regex));
        Ok(regex)
    })
}

/// Escapes what Go takes literally and Rust does not.
fn from_go(pattern: &str) -> String {
    let (mut result, mut rest) = (String::new(), pattern);
    // Where the members of the open `[...]` start.
    let mut class = None;
    while let Some(next) = rest.chars().next() {
        let through = |end: &str| rest.find(end).map_or(rest, |at| &rest[..at + end.len()]);
        let token = match next {
            '\\' if rest.starts_with(r"\Q") => through(r"\E"),
            '\\' if rest.starts_with(r"\x{") => through("}"),
            '\\' => &rest[..1 + rest[1..].chars().next().map_or(0, char::len_utf8)],
            '[' if class.is_some() && rest.starts_with("[:") && rest.contains(":]") => through(":]"),
            '[' if class.is_none() && rest.starts_with("[^") => "[^",
            '{' if class.is_none() && is_repetition(through("}")) => through("}"),
            _ => &rest[..next.len_utf8()],
        };
        rest = &rest[token.len()..];
        let follows_class = || [r"\w", r"\d", r"\s", r"\W", r"\D", r"\S", ":]"].iter().any(|end| result.ends_with(end));
        match (token, class) {
            (r"\<" | r"\>", _) => result += &token[1..],
            ("{", _) | ("[" | "&" | "~", Some(_)) => result += &escape(token),
            ("-", Some(_)) if follows_class() => result += r"\-",
            _ if let Some(quoted) = token.strip_prefix(r"\Q") => result += &escape(quoted.trim_end_matches(r"\E")),
            _ => result += token,
        }
        match (token, class) {
            ("[" | "[^", None) => class = Some(result.len()),
            ("]", Some(start)) if result.len() > start + 1 => class = None,
            _ => {}
        }
    }
    result
}

fn is_repetition(braces: &str) -> bool {
    let counts = braces[1..].strip_suffix('}').unwrap_or_default();
    let (least, most) = counts.split_once(',').unwrap_or((counts, ""));
    least.parse::<u32>().is_ok() && most.bytes().all(|byte| byte.is_ascii_digit())
}

fn limit(count: &Value) -> Answer<usize> {
    Ok(count.as_i64()?.try_into().unwrap_or(usize::MAX))
}

fn is_match(arguments: &[Value]) -> Answer {
    Ok(compile(text(&arguments[0])?)?.is_match(text(&arguments[1])?).into())
}

fn split(arguments: &[Value]) -> Answer {
    let (regex, text) = (compile(text(&arguments[0])?)?, text(&arguments[1])?);
    let (mut parts, mut start) = (Vec::new(), 0);
    // Go does not split at an empty match at either end.
    for found in regex.find_iter(text).filter(|found| found.end() > 0 && found.start() < text.len()) {
        parts.push(&text[start..found.start()]);
        start = found.end();
    }
    Ok(array(parts.into_iter().chain([&text[start..]])))
}

fn template_match(arguments: &[Value]) -> Answer {
    let (open, close) = (text(&arguments[2])?, text(&arguments[3])?);
    let (mut pattern, mut depth) = (String::new(), 0);
    for piece in text(&arguments[0])?.split_inclusive(|_| true) {
        let before = depth;
        depth += i32::from(piece == open) - i32::from(piece == close);
        match (before, depth) {
            (0, 0) => pattern += &escape(piece),
            (0, 1) => pattern += "(",
            (1, 0) => pattern += ")",
            _ => pattern += piece,
        }
    }
    Ok(compile(&format!("^{pattern}$"))?.is_match(text(&arguments[1])?).into())
}

fn glob_match(arguments: &[Value]) -> Answer {
    let delimiters = match &arguments[1] {
        Value::Null => None,
        list => Some(items(list)?.into_iter().map(text).collect::<Answer<String>>()?),
    };
    let one = match delimiters.as_deref() {
        None => ".".into(),
        Some("") => "[^.]".into(),
        Some(delimiters) => format!("[^{}]", escape(delimiters)),
    };
    let (mut pattern, mut depth) = (String::new(), 0);
    let mut glob = text(&arguments[0])?.split_inclusive(|_| true).peekable();
    while let Some(piece) = glob.next() {
        pattern += &match piece {
            "*" if glob.next_if_eq(&"*").is_some() => ".*".into(),
            "*" => format!("{one}*"),
            "?" => one.clone(),
            "\\" => escape(defined(glob.next())?),
            "[" => {
                let negation = glob.next_if_eq(&"!").map_or("", |_| "^");
                let members: String = glob.by_ref().take_while(|piece| *piece != "]").collect();
                format!("[{negation}{}]", members.replace('^', r"\^"))
            }
            "{" => {
                depth += 1;
                "(?:".into()
            }
            "," if depth > 0 => "|".into(),
            "}" if depth > 0 => {
                depth -= 1;
                ")".into()
            }
            _ => escape(piece),
        };
    }
    Ok(compile(&format!("(?s)^{pattern}$"))?.is_match(text(&arguments[2])?).into())
}
