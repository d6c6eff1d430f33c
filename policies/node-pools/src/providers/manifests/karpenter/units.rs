//! Kubernetes quantities and Go durations, which spell one value in many ways.

#[path = "../../../../../../wit/quantity.rs"]
mod grammar;

use grammar::{split_number, thousandths};
use poolguard_sdk::Attr;

/// A quantity such as `500m`, `2Ti` or `1e3`, in thousandths, which is as fine as Kubernetes counts.
pub fn quantity(value: Attr) -> Option<u128> {
    match value.text() {
        Some(text) => thousandths(text),
        None => thousandths(&value.json().as_number()?.to_string()),
    }
}

/// A duration such as `720h` or `1h30m0s`, in seconds.
pub fn seconds(text: &str) -> Option<u32> {
    let (mut rest, mut total) = (text, 0_u32);
    loop {
        let (number, after) = split_number(rest);
        let unit = match after.as_bytes().first()? {
            b'h' => 3600,
            b'm' => 60,
            b's' => 1,
            _ => return None,
        };
        total = total.checked_add(number.parse::<u32>().ok()?.checked_mul(unit)?)?;
        rest = &after[1..];
        if rest.is_empty() {
            return Some(total);
        }
    }
}

#[cfg(test)]
mod tests {
    use poolguard_sdk::{Value, json};

    use super::*;

    fn read(value: Value) -> Option<u128> {
        quantity(Attr::new(&value, &Value::Null))
    }

    #[test]
    fn spellings_of_a_quantity_are_equal() {
        let table = [
            (json!(176), json!("176000m"), 176_000),
            (json!(0.5), json!(".5"), 500),
            (json!("1.5Ki"), json!("+1536"), 1_536_000),
            (json!("2Ti"), json!("2048Gi"), 2_199_023_255_552_000),
            (json!("1e3"), json!("1k"), 1_000_000),
            (json!("1E"), json!("1E18"), 10_u128.pow(21)),
            (json!("1n"), json!("1m"), 1),
            (json!("0Gi"), json!(0), 0),
        ];
        for (one, other, thousandths) in table {
            assert_eq!([read(one), read(other)], [Some(thousandths); 2]);
        }
    }

    #[test]
    fn other_text_is_no_quantity() {
        for text in ["", "Gi", "-1", "1K", "1 Gi", "1.2.3", "1e99", "${CPU}", "(sensitive)", "1é"] {
            assert_eq!(read(json!(text)), None, "{text}");
        }
    }

    #[test]
    fn durations_are_read_in_seconds() {
        assert_eq!(["2h", "120m", "1h60m0s", "7200s"].map(seconds), [Some(7200); 4]);
        assert_eq!(["", "Never", "2", "h", "1d", "5ms", "9999999h", "1é"].map(seconds), [None; 8]);
    }
}
