use serde::de::IgnoredAny;
use serde_json::Value;

use super::{Cursor, entries, is_plain, items, skim};

const SCALARS: [&str; 16] = [
    "null",
    "true",
    "false",
    "0",
    "-12",
    "3.25",
    "1e3",
    "-0.5E-2",
    "1e999",
    r#""""#,
    r#""é\"\\\n""#,
    r#""\u00e9""#,
    r#""\ud83d\ude00""#,
    r#""\ud83d""#,
    r#""{[,:""#,
    r#""a string that is longer than one block of the scanner, so that it ends in another""#,
];

fn document(random: &mut fastrand::Rng, levels: usize) -> String {
    let space = ["", "", " ", "\r\n\t", "\n    ", &format!("\n{:40}", "")][random.usize(..6)].to_owned();
    let (count, kind) = (random.usize(..4), if levels == 0 { 2 } else { random.usize(..3) });
    let mut children = Vec::new();
    for _ in 0..if kind == 2 { 0 } else { count } {
        let key = if kind == 0 { format!("{}{space}:", SCALARS[random.usize(9..16)]) } else { String::new() };
        children.push(format!("{space}{key}{space}{}", document(random, levels - 1)));
    }
    match kind {
        0 => format!("{{{}{space}}}", children.join(",")),
        1 => format!("[{}{space}]", children.join(",")),
        _ => SCALARS[random.usize(..SCALARS.len())].into(),
    }
}

fn damage(random: &mut fastrand::Rng, json: &mut String) {
    let at = json.floor_char_boundary(random.usize(..json.len()));
    let mark = char::from(*random.choice(b"{}[],:\"\\ \n\x01\x0c0-.eund").unwrap());
    match random.usize(..4) {
        0 => json.truncate(at),
        1 => _ = json.remove(at),
        2 => json.insert(at, mark),
        _ => json.replace_range(at..json.ceil_char_boundary(at + 1), &mark.to_string()),
    }
}

#[test]
fn it_agrees_with_serde_json_on_whole_and_damaged_text() {
    let (mut random, mut plain, mut invalid) = (fastrand::Rng::with_seed(1), 0, 0);
    for round in 0..40_000 {
        let mut json = document(&mut random, 3);
        if round % 4 != 0 {
            damage(&mut random, &mut json);
        }
        let (is_valid, tree) =
            (serde_json::from_str::<IgnoredAny>(&json).is_ok(), serde_json::from_str::<Value>(&json).ok());
        let mut cursor = Cursor::new(&json);
        assert_eq!(cursor.value().is_some() && cursor.is_at_end(), is_valid, "{json}");
        assert_eq!(skim::<Value>(&json).ok(), tree, "{json}");
        assert!(tree.is_some() || !is_plain(&json), "{json}");
        if !is_valid {
            assert_eq!(items(&json).count() + entries(&json).count(), 0, "{json}");
        } else if let Some(Value::Array(expected)) = tree {
            let found: Vec<Value> = items(json.trim()).map(|item| serde_json::from_str(item).unwrap()).collect();
            assert_eq!(found, expected);
        }
        plain += usize::from(is_plain(&json));
        invalid += usize::from(!is_valid);
    }
    assert!(plain > 5000 && invalid > 5000, "{plain} {invalid}");
}

#[test]
fn any_depth_is_passed_and_only_a_bounded_one_is_entered() {
    for depth in [1, 62, 63, 64, 65, 127, 129, 100_000] {
        let json = format!("{}0{}", r#"{"a":["#.repeat(depth), "]}".repeat(depth));
        assert_eq!(Cursor::new(&json).value(), Some(json.as_str()));
        assert_eq!(Cursor::new(&json.replacen("]}", "}]", 1)).value(), None);
        assert_eq!(skim::<Value>(&json).is_ok(), depth <= 64);
    }
}

#[test]
fn an_error_says_where_it_is() {
    let words = |json| skim::<Vec<bool>>(json).unwrap_err().to_string();
    assert_eq!(words("[true,\n 12]"), "a value is missing, repeated or of the wrong type at line 2 column 3");
    assert_eq!(words("[true,\n tr"), "the JSON is cut off at line 2 column 3");
    assert_eq!(words("[true] x"), "not valid JSON: trailing characters at line 1 column 8");
}
