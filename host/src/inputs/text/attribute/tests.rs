use super::*;
use crate::model::tests::random_text;

fn key(key: &str) -> Step<'_> {
    Step::Key(key.into())
}

#[test]
fn attribute_paths_are_parsed() {
    for (path, steps) in [
        ("", vec![]),
        ("pool[0].name", vec![key("pool"), Step::Index(0), key("name")]),
        (r#"labels["a.b/c"]"#, vec![key("labels"), key("a.b/c")]),
        (r#"labels["0"]"#, vec![key("labels"), key("0")]),
        (r#"a["q\"]"].b"#, vec![key("a"), key("q\"]"), key("b")]),
        ("a['b']", vec![key("a"), key("b")]),
        (r#"a["unended"#, vec![key("a")]),
        ("a..b", vec![key("a")]),
    ] {
        assert_eq!(parse(path), steps, "{path}");
    }
    assert_eq!(parse(&"a.".repeat(1000)).len(), 128);
}

#[test]
fn a_formatted_path_parses_to_its_steps() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let mut steps = Vec::new();
        for _ in 0..rng.usize(..5) {
            let key = random_text(&mut rng, "a0_-.[]\"'\\ é\n", 4);
            steps.push(if rng.u8(..4) == 0 { Step::Index(rng.usize(..99)) } else { Step::Key(key.into()) });
        }
        assert_eq!(parse(&format(&steps)), steps);
    }
}

#[test]
fn a_filter_leads_through_lists_and_into_documents() {
    let resource = serde_json::json!({
        "name": "web",
        "rules": [{"kind": "B"}, {"kind": "A"}, {"kind": "B"}, {}],
        "body": r#"{"metadata": {"name": "inner"}}"#,
    });
    let table: &[(&str, &[&str])] = &[
        ("name", &["web"]),
        ("rules[1].kind", &["A"]),
        ("rules[*].kind", &["A", "B"]),
        ("body.metadata.name", &["inner"]),
        ("name.more", &[]),
        ("rules", &[]),
    ];
    for (path, expected) in table {
        let found = strings_at(&resource.to_string(), path);
        assert_eq!(Vec::from_iter(found), *expected, "{path}");
    }
}
