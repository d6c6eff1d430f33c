use serde_json::json;

use super::*;

#[test]
fn a_query_keeps_its_truth_and_shows_only_masked_text() {
    for (decided, shown, expected) in [
        (json!(["same"]), json!(["same"]), json!(["same"])),
        (json!(false), json!(true), json!(false)),
        (json!([]), json!(["masked"]), json!([])),
        (json!(["SECRET"]), json!(["masked"]), json!(["masked"])),
        (json!(["SECRET", "SECRET"]), json!([]), json!([WITHHELD])),
        (json!(4177), json!(0), json!(WITHHELD)),
        (json!({"SECRET": 1, "allow": false}), json!({"allow": true}), json!({WITHHELD: true, "allow": false})),
    ] {
        assert_eq!(reconcile(decided, shown), expected);
    }
}
