use super::*;

#[test]
fn keys_may_hold_dots_quotes_and_brackets() {
    let address = parse(r#"module.a["x.\"]"].module.b.data.t.n[3]"#).unwrap();
    let calls: Vec<_> = address.calls.iter().map(|call| (call.name, call.key.clone(), call.address)).collect();
    let first = ("a", Some(Step::Key("x.\"]".into())), r#"module.a["x.\"]"]"#);
    assert_eq!(calls, [first, ("b", None, r#"module.a["x.\"]"].module.b"#)]);
    assert_eq!((address.resource.name, address.resource.key), ("data.t.n", Some(Step::Index(3))));
}

#[test]
fn what_is_no_address_is_refused() {
    for text in ["module.a", "module.a[0]t.n", r#"t.n["x"#, "t.n[0].more"] {
        assert!(parse(text).is_none(), "{text}");
    }
}

#[test]
fn a_block_has_the_address_without_keys() {
    assert_eq!(without_keys(r#"module.a["module.b"].t.n[0]"#), "module.a.t.n");
}
