//! Turns a regular expression of Go into one of Rust.

use anyhow::{Result, bail};
use regex_lite::escape;

pub struct Translated {
    pub pattern: String,
    /// It names a Unicode class, or ignores case.
    pub needs_unicode: bool,
}

impl Translated {
    /// Unlike Rust, Go takes any word as a group's name, even twice, and a repetition of flags, as in `a(?i)*`.
    pub fn may_be_valid_in_go(&self) -> bool {
        let repeats_flags = |group: &str| {
            let after_flags = group.trim_start_matches(['i', 'm', 's', 'U', '-']).strip_prefix(')');
            after_flags.is_some_and(|rest| rest.starts_with(['*', '+', '?', '{']) || group.starts_with(')'))
        };
        self.pattern.split("(?").skip(1).any(|group| group.starts_with(['P', '<']) || repeats_flags(group))
    }
}

const MOST_REPEATS: u32 = 1000;

pub fn translate(pattern: &str) -> Result<Translated> {
    let (mut result, mut rest, mut needs_unicode) = (String::new(), pattern, false);
    // Where the members of the open `[...]` start.
    let mut class = None;
    // The token before, and how many of `*+?{n}` stand in a row.
    let (mut previous, mut repeats) = ("", 0);
    while !rest.is_empty() {
        let token = next_token(rest, class.is_some());
        rest = &rest[token.len()..];
        let is_repeat =
            class.is_none() && (["*", "+", "?"].contains(&token) || token.len() > 1 && token.starts_with('{'));
        repeats = if is_repeat { repeats + 1 } else { 0 };
        if repeats > 1 + usize::from(token == "?") {
            bail!("a repetition is repeated");
        }
        match (token, class) {
            ("{", _) | ("[" | "&" | "~", Some(_)) => result += &escape(token),
            ("-", Some(start))
                if result.len() == start || is_class(previous) || previous == "-" || rest.starts_with(']') =>
            {
                result += r"\-";
            }
            _ if token.starts_with('\\') => {
                needs_unicode |= token.starts_with(r"\p") || token.starts_with(r"\P");
                result += &translate_escape(token, class.is_some())?;
            }
            _ if let Some(name) = token.strip_prefix("(?P<").or(token.strip_prefix("(?<")) => {
                if name.len() < 2 || !name.trim_end_matches('>').chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
                {
                    bail!("Go has no look-behind, and a group's name is one word");
                }
                result += token;
            }
            _ if let Some(flags) = token.strip_prefix("(?") => {
                if !flags.trim_end_matches([':', ')']).chars().all(|flag| "imsU-".contains(flag)) {
                    bail!("Go has no `{token}`");
                }
                needs_unicode |= flags.contains('i');
                result += token;
            }
            _ if is_repeat
                && token.split(['{', ',', '}']).any(|count| count.parse().is_ok_and(|n: u32| n > MOST_REPEATS)) =>
            {
                bail!("a count is over {MOST_REPEATS}");
            }
            _ => result += token,
        }
        match (token, class) {
            ("[" | "[^", None) => class = Some(result.len()),
            ("]", Some(start)) if result.len() > start + 1 => class = None,
            _ => {}
        }
        previous = token;
    }
    Ok(Translated { pattern: result, needs_unicode })
}

fn next_token(rest: &str, is_in_class: bool) -> &str {
    let through = |end: &str| rest.find(end).map_or(rest, |at| &rest[..at + end.len()]);
    let first = |count| &rest[..rest.char_indices().nth(count).map_or(rest.len(), |(at, _)| at)];
    match rest.as_bytes() {
        [b'\\', b'Q', ..] if !is_in_class => through(r"\E"),
        [b'\\', b'x' | b'p' | b'P', b'{', ..] => through("}"),
        [b'\\', b'p' | b'P', ..] => first(3),
        [b'\\', b'0'..=b'7', b'0'..=b'7', b'0'..=b'7', ..] => first(4),
        [b'\\', b'0'..=b'7', b'0'..=b'7', ..] => first(3),
        [b'\\', ..] => first(2),
        [b'[', b':', ..] if is_in_class && rest.contains(":]") => through(":]"),
        _ if is_in_class => first(1),
        [b'[', b'^', ..] => first(2),
        [b'{', ..] if is_repetition(through("}")) => through("}"),
        [b'(', b'?', b'P' | b'<', ..] => through(">"),
        [b'(', b'?', ..] => rest.find([':', ')']).map_or(rest, |at| &rest[..=at]),
        _ => first(1),
    }
}

fn is_repetition(braces: &str) -> bool {
    let counts = braces[1..].strip_suffix('}').unwrap_or_default();
    let (least, most) = counts.split_once(',').unwrap_or((counts, ""));
    let is_count = |text: &str| text.parse().is_ok_and(|count: u32| count.to_string() == text);
    is_count(least) && (most.is_empty() || is_count(most))
}

fn is_class(token: &str) -> bool {
    ["[:", r"\w", r"\d", r"\s", r"\W", r"\D", r"\S", r"\p", r"\P"].iter().any(|start| token.starts_with(start))
}

fn translate_escape(token: &str, is_in_class: bool) -> Result<String> {
    let class = |members: &str| if is_in_class { members.into() } else { format!("[{members}]") };
    let name = &token[1..];
    Ok(match name {
        // These are ASCII in Go, and `\s` leaves out the vertical tab.
        "d" => class("[:digit:]"),
        "D" => class("[:^digit:]"),
        "w" => class("[:word:]"),
        "W" => class("[:^word:]"),
        "s" => class(r"\t\n\f\r "),
        "S" => class(r"\x00-\x08\x0B\x0E-\x1F!-\x{10FFFF}"),
        "b" | "B" if !is_in_class => format!("(?-u:{token})"),
        "a" | "f" | "n" | "r" | "t" | "v" | "x" | "A" | "z" => token.into(),
        _ if let Some(quoted) = name.strip_prefix('Q').filter(|_| !is_in_class) => {
            escape(quoted.strip_suffix(r"\E").unwrap_or(quoted))
        }
        _ if name.starts_with(['x', 'p', 'P']) => token.replace(r"\p{^", r"\P{"),
        _ if (name == "0" || name.len() > 1)
            && let Ok(code) = u32::from_str_radix(name, 8) =>
        {
            format!(r"\x{{{code:x}}}")
        }
        _ if name.len() == 1 && !name.starts_with(char::is_alphanumeric) => escape(name),
        _ => bail!("Go has no `{token}`"),
    })
}
