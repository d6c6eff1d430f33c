//! "Did you mean".

/// "; did you mean `x`?", or nothing if no name is close.
pub fn did_you_mean<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let scored = names.into_iter().map(|name| (strsim::jaro_winkler(typed, name), name));
    let close = scored.filter(|(score, _)| *score > 0.8);
    match close.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1))) {
        Some((_, name)) => format!("; did you mean `{name}`?"),
        None => String::new(),
    }
}

/// Adds a suggestion to a message that quotes what was typed and then the choices, as serde's do.
pub fn among_listed(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let typed = quoted.next().unwrap_or_default();
    format!("{}{}", message.trim_end(), did_you_mean(typed, quoted.filter(|name| *name != typed)))
}
