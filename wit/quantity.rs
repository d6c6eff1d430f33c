//! Kubernetes quantities, such as `500m`, `2Ti` and `1e3`.
//!
//! The host and the built-in policy both compile this file, so that an amount means the same on either side.

/// A quantity in thousandths, which is as fine as Kubernetes counts.
pub fn thousandths(text: &str) -> Option<u128> {
    let (number, suffix) = split_number(text.strip_prefix('+').unwrap_or(text));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits: u128 = [whole, fraction].concat().parse().ok()?;
    let (binary_power, decimal_power) = match suffix {
        "n" => (0, -9),
        "u" => (0, -6),
        "m" => (0, -3),
        "" => (0, 0),
        "k" => (0, 3),
        "M" => (0, 6),
        "G" => (0, 9),
        "T" => (0, 12),
        "P" => (0, 15),
        "E" => (0, 18),
        "Ki" => (10, 0),
        "Mi" => (20, 0),
        "Gi" => (30, 0),
        "Ti" => (40, 0),
        "Pi" => (50, 0),
        "Ei" => (60, 0),
        _ => (0, suffix.strip_prefix(['e', 'E'])?.parse::<i8>().ok()?),
    };
    let scaled = digits.checked_mul(1 << binary_power)?;
    let power = i32::from(decimal_power) + 3 - i32::try_from(fraction.len()).ok()?;
    let factor = 10_u128.checked_pow(power.unsigned_abs())?;
    if power < 0 { Some(scaled.div_ceil(factor)) } else { scaled.checked_mul(factor) }
}

/// The number that `text` starts with, and the rest.
pub fn split_number(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()))
}
