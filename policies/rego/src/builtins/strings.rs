//! Builtins on strings. Positions count characters.

use regorus::Value;

use super::values::{array, elements, entries, integer, text, texts};
use super::{Answer, Builtin, Fault, sprintf};

pub const BUILTINS: &[Builtin] = &[
    ("concat", 2, |a| Ok(texts(&a[1])?.join(text(&a[0])?).into())),
    ("contains", 2, |a| Ok(text(&a[0])?.contains(text(&a[1])?).into())),
    ("endswith", 2, |a| Ok(text(&a[0])?.ends_with(text(&a[1])?).into())),
    ("indexof", 2, |a| {
        let whole = text(&a[0])?;
        Ok(whole.find(sought(&a[1])?).map_or((-1).into(), |at| whole[..at].chars().count().into()))
    }),
    ("indexof_n", 2, |a| {
        let (whole, part) = (text(&a[0])?, sought(&a[1])?);
        let starts = whole.char_indices().enumerate().filter(|(_, (at, _))| whole[*at..].starts_with(part));
        Ok(array(starts.map(|(position, _)| position)))
    }),
    ("lower", 1, |a| Ok(text(&a[0])?.chars().map(lower).collect::<String>().into())),
    ("replace", 3, |a| Ok(text(&a[0])?.replace(text(&a[1])?, text(&a[2])?).into())),
    ("split", 2, |a| match (text(&a[0])?, text(&a[1])?) {
        (whole, "") => Ok(array(whole.split_inclusive(|_| true))),
        (whole, delimiter) => Ok(array(whole.split(delimiter))),
    }),
    ("sprintf", 2, |a| Ok(sprintf::format(text(&a[0])?, elements(&a[1])?)?.into())),
    ("startswith", 2, |a| Ok(text(&a[0])?.starts_with(text(&a[1])?).into())),
    ("strings.any_prefix_match", 2, |a| any_pair(a, |whole, part| whole.starts_with(part))),
    ("strings.any_suffix_match", 2, |a| any_pair(a, |whole, part| whole.ends_with(part))),
    ("strings.count", 2, |a| Ok(text(&a[0])?.matches(text(&a[1])?).count().into())),
    ("strings.replace_n", 2, replace_n),
    ("strings.reverse", 1, |a| Ok(text(&a[0])?.chars().rev().collect::<String>().into())),
    ("substring", 3, substring),
    ("trace", 1, |a| text(&a[0]).map(|_| true.into())),
    ("trim", 2, |a| Ok(text(&a[0])?.trim_matches(among(&a[1])?).into())),
    ("trim_left", 2, |a| Ok(text(&a[0])?.trim_start_matches(among(&a[1])?).into())),
    ("trim_prefix", 2, |a| Ok(text(&a[0])?.strip_prefix(text(&a[1])?).map_or_else(|| a[0].clone(), Value::from))),
    ("trim_right", 2, |a| Ok(text(&a[0])?.trim_end_matches(among(&a[1])?).into())),
    ("trim_space", 1, |a| Ok(text(&a[0])?.trim().into())),
    ("trim_suffix", 2, |a| Ok(text(&a[0])?.strip_suffix(text(&a[1])?).map_or_else(|| a[0].clone(), Value::from))),
    ("upper", 1, |a| Ok(text(&a[0])?.chars().map(upper).collect::<String>().into())),
];

/// Go changes case one character for one, so `ß` does not become `SS`.
fn upper(letter: char) -> char {
    let shifted = |by| char::from_u32(u32::from(letter) + by).unwrap_or(letter);
    match letter {
        '\0'..='\x7f' => letter.to_ascii_uppercase(),
        'ᾀ'..='ᾇ' | 'ᾐ'..='ᾗ' | 'ᾠ'..='ᾧ' => shifted(8),
        'ᾳ' | 'ῃ' | 'ῳ' => shifted(9),
        _ if letter.to_uppercase().len() > 1 => letter,
        _ => letter.to_uppercase().next().unwrap_or(letter),
    }
}

fn lower(letter: char) -> char {
    letter.to_lowercase().next().unwrap_or(letter)
}

fn sought(value: &Value) -> Answer<&str> {
    match text(value)? {
        "" => Err(Fault::Undefined),
        part => Ok(part),
    }
}

fn among(characters: &Value) -> Answer<impl Fn(char) -> bool> {
    text(characters).map(|characters| move |character| characters.contains(character))
}

fn any_pair(arguments: &[Value], fits: fn(&str, &str) -> bool) -> Answer {
    let one_or_many = |value| text(value).map(|one| vec![one]).or_else(|_| texts(value));
    let (wholes, parts) = (one_or_many(&arguments[0])?, one_or_many(&arguments[1])?);
    Ok(wholes.iter().any(|whole| parts.iter().any(|part| fits(whole, part))).into())
}

fn substring(arguments: &[Value]) -> Answer {
    let (whole, start, length) = (text(&arguments[0])?, integer(&arguments[1])?, integer(&arguments[2])?);
    if start < 0 {
        return Err(Fault::Undefined);
    }
    // A negative length is all the rest.
    let offset = |text: &str, count: i64| {
        text.char_indices().nth(count.try_into().unwrap_or(usize::MAX)).map_or(text.len(), |(at, _)| at)
    };
    let rest = &whole[offset(whole, start)..];
    Ok(rest[..offset(rest, length)].into())
}

/// One pass over the text, so that a replacement is never replaced again. The first key that fits wins.
fn replace_n(arguments: &[Value]) -> Answer {
    let pairs = entries(&arguments[0])?.iter_sorted().map(|(old, new)| Ok((text(old)?, text(new)?)));
    let pairs = pairs.collect::<Answer<Vec<_>>>()?;
    if pairs.first().is_some_and(|(old, _)| old.is_empty()) {
        return Err(Fault::Unsupported("cannot replace the empty string".into()));
    }
    let (mut result, mut rest) = (String::new(), text(&arguments[1])?);
    while let Some(next) = rest.chars().next() {
        let same = &rest[..next.len_utf8()];
        let (old, new) = *pairs.iter().find(|(old, _)| rest.starts_with(old)).unwrap_or(&(same, same));
        result += new;
        rest = &rest[old.len()..];
    }
    Ok(result.into())
}
