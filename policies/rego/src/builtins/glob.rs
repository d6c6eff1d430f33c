//! `glob.*`. OPA's matcher departs from its own syntax in a few shapes. The common ones are followed, and a
//! call whose answer may hang on another is refused.

use regex_lite::escape;
use regorus::Value;

use super::regex::{Cache, compile};
use super::values::{elements, text};
use super::{Answer, Builtin, Fault};

pub const BUILTINS: &[Builtin] = &[
    ("glob.match", 3, glob_match),
    ("glob.quote_meta", 1, |a| Ok(compile(r"[*?\\\[\]{}]")?.replace_all(text(&a[0])?, r"\$0").as_ref().into())),
];

thread_local! {
    static GLOBS: Cache<Glob> = const { Cache::new() };
}

enum Piece {
    Text(String),
    /// `?` or `[...]`, as a regular expression.
    One(String),
    /// `*`, which stops at a delimiter.
    Star(String),
    /// `**`, or `*` where there is no delimiter.
    Anything,
    /// `{a,b}`.
    Choice(Vec<Vec<Piece>>),
}

struct Glob {
    pieces: Vec<Piece>,
    /// What the syntax says that it matches.
    exact: String,
    /// The most and the least that OPA may match.
    most: String,
    least: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Exact,
    Most,
    /// The same with several delimiters, over which a wildcard may run unless it has only text beside it.
    MostWithSeveral,
    Least,
}

fn glob_match(arguments: &[Value]) -> Answer {
    let (pattern, subject) = (text(&arguments[0])?, text(&arguments[2])?);
    let one = match &arguments[1] {
        Value::Null => ".".into(),
        list if elements(list)?.is_empty() => "[^.]".into(),
        list => {
            let delimiters = elements(list)?.iter().map(text).collect::<Answer<Vec<_>>>()?;
            if delimiters.iter().any(|delimiter| delimiter.chars().count() != 1) {
                return Err(Fault::Undefined);
            }
            format!("[^{}]", escape(&delimiters.concat()))
        }
    };
    let has_several = elements(&arguments[1]).is_ok_and(|delimiters| delimiters.len() > 1);
    let most = if has_several { Reading::MostWithSeveral } else { Reading::Most };
    let glob = GLOBS.with(|globs| globs.get(&format!("{one}\0{pattern}"), || Glob::new(pattern, &one, most)))?;
    // The two ends may overlap, so `a/**/b` matches `a/b`.
    if let [Piece::Text(start), Piece::Anything, Piece::Text(end)] = &glob.pieces[..] {
        return Ok((subject.starts_with(start) && subject.ends_with(end)).into());
    }
    let matches = |regex: &str| Ok(compile(regex)?.is_match(subject));
    let answer = matches(&glob.exact)?;
    let other = if answer { &glob.least } else { &glob.most };
    // OPA mixes up bytes and characters where it counts them.
    let is_miscounted = !subject.is_ascii() && glob.pieces.len() > 1 && pattern.contains(['?', '[', '{']);
    if is_miscounted || *other != glob.exact && matches(other)? != answer {
        return Err(Fault::Unsupported(format!("may not match `{pattern}` as OPA does; use `regex.match`")));
    }
    Ok(answer.into())
}

impl Glob {
    fn new(pattern: &str, one: &str, most: Reading) -> Answer<Self> {
        let invalid = || Fault::Unsupported(format!("cannot use `{pattern}`: it is not a valid glob"));
        let pieces = parse(&mut &*pattern, one, 0).ok_or_else(invalid)?;
        let [exact, most, least] =
            [Reading::Exact, most, Reading::Least].map(|reading| format!("(?s)^{}$", regex(&pieces, reading)));
        Ok(Self { pieces, exact, most, least })
    }
}

const DEEPEST_CHOICE: usize = 16;

fn take(rest: &mut &str) -> Option<char> {
    let next = rest.chars().next()?;
    *rest = &rest[next.len_utf8()..];
    Some(next)
}

fn skip(rest: &mut &str, prefix: char) -> bool {
    rest.starts_with(prefix) && take(rest).is_some()
}

/// Reads up to the end of the pattern, or of one choice.
fn parse(rest: &mut &str, one: &str, depth: usize) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    while !rest.is_empty() && (depth == 0 || !rest.starts_with([',', '}'])) {
        let piece = match take(rest)? {
            '*' if skip(rest, '*') || one == "." => Piece::Anything,
            '*' => Piece::Star(format!("{one}*")),
            '?' => Piece::One(one.into()),
            '[' => Piece::One(class(rest)?),
            '{' if depth == DEEPEST_CHOICE => return None,
            '{' => {
                let mut choices = vec![parse(rest, one, depth + 1)?];
                while take(rest)? == ',' {
                    choices.push(parse(rest, one, depth + 1)?);
                }
                Piece::Choice(choices)
            }
            '\\' => Piece::Text(take(rest)?.into()),
            literal => Piece::Text(literal.into()),
        };
        match (pieces.last_mut(), piece) {
            (Some(Piece::Text(text)), Piece::Text(more)) => *text += &more,
            (_, piece) => pieces.push(piece),
        }
    }
    Some(pieces)
}

/// A class is one range or a list of characters, so `[a-zA-Z]` is not valid.
fn class(rest: &mut &str) -> Option<String> {
    let mut regex = String::from(if skip(rest, '!') { "[^" } else { "[" });
    if let [low, '-', high] = rest.chars().take(3).collect::<Vec<_>>()[..] {
        *rest = rest[low.len_utf8() + 1 + high.len_utf8()..].strip_prefix(']').filter(|_| low <= high)?;
        return Some(format!("{regex}{}-{}]", escape(&low.to_string()), escape(&high.to_string())));
    }
    if rest.starts_with(']') {
        return None;
    }
    while !skip(rest, ']') {
        skip(rest, '\\');
        regex += &escape(&take(rest)?.to_string());
    }
    Some(regex + "]")
}

fn regex(pieces: &[Piece], reading: Reading) -> String {
    let is_most = matches!(reading, Reading::Most | Reading::MostWithSeveral);
    // Alone, `?` and `[!a]` also match nothing at all.
    if let [Piece::One(class)] = pieces
        && is_most
    {
        return format!("{class}?");
    }
    let mut parts = Vec::new();
    for (at, piece) in pieces.iter().enumerate() {
        let beside = [pieces[..at].last(), pieces.get(at + 1)];
        let may_run_over = reading == Reading::MostWithSeveral
            && beside.into_iter().flatten().any(|piece| !matches!(piece, Piece::Text(_)));
        let part = match (&pieces[..at], piece) {
            (_, Piece::Star(_)) if may_run_over => ".*".into(),
            (_, Piece::One(_)) if may_run_over => ".".into(),
            ([.., Piece::Text(start), Piece::Anything], Piece::Text(end)) if is_most => {
                parts.pop();
                let overlaps = (1..=end.len()).filter(|at| end.get(..*at).is_some_and(|head| start.ends_with(head)));
                let shorter: String = overlaps.map(|at| ["|", &escape(&end[at..])].concat()).collect();
                format!("(?:.*{}{shorter})", escape(end))
            }
            _ if reading == Reading::Least && may_be_missed(pieces, at) => r"\b\B".into(),
            (_, Piece::Text(text)) => escape(text),
            (_, Piece::One(class) | Piece::Star(class)) => class.clone(),
            (_, Piece::Anything) => ".*".into(),
            (_, Piece::Choice(choices)) => {
                let choices: Vec<_> = choices.iter().map(|choice| regex(choice, reading)).collect();
                format!("(?:{})", choices.join("|"))
            }
        };
        parts.push(part);
    }
    parts.concat()
}

/// Whether OPA may fail to match the piece at `at`. It does so with `***`, and with choices that are more than text.
fn may_be_missed(pieces: &[Piece], at: usize) -> bool {
    let is_star = |piece: &Piece| matches!(piece, Piece::Star(_) | Piece::Anything);
    let Piece::Choice(choices) = &pieces[at] else {
        return is_star(&pieces[at]) && pieces.get(at + 1).is_some_and(is_star);
    };
    if pieces.len() == 1 || choices.iter().all(|choice| matches!(choice[..], [Piece::Text(_)])) {
        return false;
    }
    let has_text_around = pieces.iter().filter(|piece| !matches!(piece, Piece::Text(_))).count() == 1;
    let is_fixed = |choice: &Vec<Piece>| choice.iter().all(|piece| matches!(piece, Piece::Text(_) | Piece::One(_)));
    // The length of the last choice is taken for that of all.
    !has_text_around || choices.last().is_some_and(is_fixed) && !choices.iter().all(is_fixed)
}
