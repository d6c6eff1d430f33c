//! Attribute paths, such as `node_pool[0].name` and `labels["example.test/team"]`.

#[path = "../../../wit/path.rs"]
mod grammar;

pub use grammar::{Step, split_first, steps, unescape};

/// `path` below `prefix`. Either may be empty.
pub fn join(prefix: &str, path: &str) -> String {
    let needs_dot = !prefix.is_empty() && !path.is_empty() && !path.starts_with('[');
    [prefix, if needs_dot { "." } else { "" }, path].concat()
}

/// The step that leads to a map's `key`.
pub fn key(key: &str) -> String {
    let is_plain = key.starts_with(char::is_alphabetic) && key.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_plain { key.into() } else { format!("[{}]", serde_json::Value::from(key)) }
}

/// The block that holds `path`; empty at the top level.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(parent, _)| parent)
}

/// The last field of `path`.
pub fn leaf(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(_, leaf)| leaf)
}

#[cfg(test)]
mod tests {
    use super::Step::{Field, Index, Key};
    use super::*;
    use crate::{Attr, Value, json};

    #[test]
    fn paths_are_split_into_steps() {
        let table: &[(&str, &[Step])] = &[
            ("", &[]),
            ("node_pool[10].name", &[Field("node_pool"), Index(10), Field("name")]),
            (r#"labels["example.test/team"].a"#, &[Field("labels"), Key("example.test/team"), Field("a")]),
            (r#"["0"][0]"#, &[Key("0"), Index(0)]),
            (r#"a["b]c"]"#, &[Field("a"), Key("b]c")]),
            (r#"a["b\"]"]["c\\"]"#, &[Field("a"), Key(r#"b\"]"#), Key(r"c\\")]),
            ("a['b.c'][d.e][*]", &[Field("a"), Key("b.c"), Key("d.e"), Key("*")]),
            (r#"größe["\ü"]"#, &[Field("größe"), Key(r"\ü")]),
        ];
        for (path, expected) in table {
            assert_eq!(steps(path).collect::<Vec<_>>(), *expected, "{path}");
        }
    }

    #[test]
    fn steps_end_at_text_that_is_no_step() {
        for path in ["a.", "a..b", "a[", "a[0", r#"a["b"#, r#"a["b"c]"#, r#"a["b\"#] {
            assert_eq!(steps(path).collect::<Vec<_>>(), [Field("a")], "{path}");
        }
    }

    #[test]
    fn a_bad_escape_stands_for_itself() {
        assert_eq!(unescape(r"a\u00e9\n"), "aé\n");
        assert_eq!(unescape(r"a\q"), r"a\q");
    }

    #[test]
    fn any_key_is_found_by_its_json_spelling_and_listed_as_it_is() {
        let letters = ["a", "n", "0", ".", "[", "]", "\"", "'", "\\", "\n", "é"];
        for first in letters {
            for second in letters {
                let key = format!("{first}{second}");
                let document = json!({"labels": {&key: 7}});
                let root = Attr::new(&document, &Value::Null);
                let path = format!("labels[{}]", json!(key));
                assert_eq!(root.get(&path).json(), 7, "{path}");
                assert_eq!(root.written_path(&path), path);
                let (listed, value) = root.get("labels").entries().next().unwrap();
                assert_eq!((listed, value.json()), (key.as_str(), &json!(7)));
            }
        }
    }
}
