//! `semver.*`. Unlike the `semver` crate, OPA takes a `v` and leading zeros.

use regorus::Value;

use super::values::{defined, text};
use super::{Answer, Builtin, Fault};

pub const BUILTINS: &[Builtin] = &[
    ("semver.compare", 2, |a| Ok((version(&a[0])?.cmp(&version(&a[1])?) as i64).into())),
    ("semver.is_valid", 1, |a| Ok(version(&a[0]).is_ok().into())),
];

/// A key that sorts by precedence.
fn version(value: &Value) -> Answer<impl Ord> {
    let text = text(value)?;
    let text = text.strip_prefix('v').unwrap_or(text);
    let (text, build) = text.split_once('+').unwrap_or((text, ""));
    let (release, suffix) = text.split_once('-').unwrap_or((text, ""));
    let numbers = defined(release.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<i64>>>())?;
    if numbers.len() != 3 {
        return Err(Fault::Undefined);
    }
    identifiers(build)?;
    Ok((numbers, suffix.is_empty(), identifiers(suffix)?))
}

/// Numbers sort before words.
fn identifiers(text: &str) -> Answer<Vec<Result<u64, &str>>> {
    if text.is_empty() {
        return Ok(Vec::new());
    }
    let is_valid = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    text.split('.').map(|part| defined(is_valid(part).then(|| part.parse().map_err(|_| part)))).collect()
}
