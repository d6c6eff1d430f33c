use super::*;

fn wanted(documents: bool) -> Wanted {
    Wanted::new(vec!["pools.test/Pool".into(), "Node".into()], &[], documents)
}

#[test]
fn a_type_is_named_by_both_its_keys() {
    for (text, is_named) in [
        ("apiVersion: pools.test/v1\nkind: Pool", true),
        ("kind: \"Pool\"\nmetadata: {}\napiVersion: 'pools.test/v1'", true),
        ("apiVersion: v1\nkind: Node", true),
        ("{ apiVersion: 'pools.test/v1', kind: 'Pool' }", true),
        ("apiVersion = \"pools.test/v1\"\nkind = \"Pool\"", true),
        ("items:\n- apiVersion: pools.test/v1\n  kind: Pool", true),
        ("apiVersion: {{ .api }}\nkind: Pool", true),
        ("apiVersion: pools.test/v1\nkind: {{ .kind }}", true),
        ("kind: Pool", true),
        ("apiVersion: other.test/v1\nkind: Pool", false),
        ("apiVersion: pools.test/v1\nkind: Other", false),
        ("apiVersion: {{ .api }}\nkind: {{ .kind }}", false),
        ("apiVersion: v1\nkind: Pod\nspec:\n  owner:\n    kind: Pool", false),
        ("# apiVersion: pools.test/v1\n# kind: Pool", false),
    ] {
        assert_eq!(names_wanted_type(text, &wanted(false)), is_named, "{text}");
    }
}

#[test]
fn a_policy_of_documents_reads_any_object_but_no_other_tools_file() {
    assert!(names_wanted_type("apiVersion: v1\nkind: Pod", &wanted(true)));
    assert!(!names_wanted_type("apiVersion: v2\nname: chart", &wanted(true)));
    assert!(!names_wanted_type("\"apiVersion\": \"2024-01-01\",\n\"kind\": \"Storage\"", &wanted(true)));
}

#[test]
fn a_document_that_parses_counts_however_it_is_written() {
    let text = "a: [\n---\napiVersion:\n  pools.test/v1\nkind: \"P\\u006fol\"\n";
    assert!(may_hold_wanted_type(&Text::new(Path::new("a.yaml"), text.into()), &wanted(false)));
}
