use std::path::Path;

use serde_json::json;

use super::{Text, tree, values_of, waivers};
use crate::model::waiver::WaiverError;

/// The rules, the expiry and the reason, in one line.
fn waiver(words: &str) -> Result<String, WaiverError> {
    let comment = waivers::comment(&Text::new(Path::new("a.yaml"), Vec::new()), 0, words);
    let waiver = comment.waiver.as_ref().map_err(Clone::clone)?;
    let until = waiver.until.map_or("for ever".into(), |date| date.to_string());
    Ok(format!("{} | {until} | {}", waiver.rules.join("+"), waiver.reason))
}

#[test]
fn waivers_are_parsed() {
    for (words, meaning) in [
        ("a why not", "a | for ever | why not"),
        ("a,b, c: why", "a+b+c | for ever | why"),
        ("a until=2030-01-31 why", "a | 2030-01-31 | why"),
        ("a why expires=2030-01-31", "a | 2030-01-31 | why"),
        ("a until=2031-01-01 why until=2030-01-31", "a | 2030-01-31 | why"),
        ("a agreed on 2024-05-01", "a | for ever | agreed on 2024-05-01"),
        ("a until OPS-2031-4 is done", "a | for ever | until OPS-2031-4 is done"),
        ("a until we run 1.31.2", "a | for ever | until we run 1.31.2"),
    ] {
        assert_eq!(waiver(words).as_deref(), Ok(meaning));
    }
    for words in ["", "a", "a until=2030-01-31"] {
        assert_eq!(waiver(words), Err(WaiverError::Incomplete), "{words}");
    }
    for date in ["", "soon", "2030-1-31", "2030-02-30", "31.01.2030"] {
        assert_eq!(waiver(&format!("a until={date} why")), Err(WaiverError::BadDate), "{date}");
    }
}

#[test]
fn a_misspelt_expiry_is_no_part_of_the_reason() {
    for expiry in [
        "until = 2020-01-01",
        "until: 2020-01-01",
        "Until=2020-01-01",
        "(until=2020-01-01)",
        "expiry=2020-01-01",
        "unitl 2020-01-01",
        "valid to 2020-01-01",
        "until Jan 1, 2020",
        "until 01.01.20",
        "Until=tomorrow",
        "2020-01-01",
        "until=2099-01-01 expires: 2020-01-01",
    ] {
        assert_eq!(waiver(&format!("a {expiry} why")), Err(WaiverError::MisspeltExpiry), "{expiry}");
    }
}

#[test]
fn yaml_scalars_mean_what_they_do_to_kubernetes() {
    let text = "[~, yes, Off, 'no', 12, -3, +4, 1_000, 0x1F, 0o17, 017, 1.5, 1e3, 1.2.3, 10Gi, !!str 5, \"a\\tb\"]";
    let text = Text::new(Path::new("a.yaml"), text.into());
    assert_eq!(
        tree::parse_one(&text, tree::Syntax::Yaml, 0..text.len()).unwrap().to_value(),
        json!([null, true, false, "no", 12, -3, 4, 1000, 31, 15, 15, 1.5, 1000.0, "1.2.3", "10Gi", "5", "a\tb"])
    );
}

#[test]
fn values_are_found_in_text_that_does_not_parse() {
    for (text, values) in [
        ("kind: Pool # x", &["Pool"][..]),
        (r#"{"kind":"A","b":{"kind" : "B"}"#, &["A", "B"]),
        ("kind = 'a.b/c-d'", &["a.b/c-d"]),
        ("kind:: 'Hidden'", &["Hidden"]),
        ("kind: {{ .kind }}", &[""]),
        ("mankind: A, my_kind: B, kinds: C, kind D, kind:", &[]),
    ] {
        assert_eq!(values_of(text, "kind").map(|(_, value)| value).collect::<Vec<_>>(), values, "{text}");
    }
}
