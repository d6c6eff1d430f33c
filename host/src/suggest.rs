//! "Did you mean".

/// "; did you mean `x`?", or nothing if no name is close.
pub fn did_you_mean<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let scored = names.into_iter().map(|name| (strsim::jaro_winkler(typed, name), name));
    let best = scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)));
    best.map_or(String::new(), |(_, name)| format!("; did you mean `{name}`?"))
}

/// Adds a suggestion to serde's "unknown field `x`, expected one of `a`, `b`".
pub fn for_serde_message(message: &str) -> String {
    let listing = ["unknown field", "unknown variant"].iter().find_map(|phrase| message.split_once(phrase));
    let mut names = listing.map_or("", |(_, names)| names).split('`').skip(1).step_by(2);
    let suggestion = names.next().map(|typed| did_you_mean(typed, names));
    format!("{}{}", message.trim_end(), suggestion.unwrap_or_default())
}
