use std::sync::atomic::Ordering;

use super::types::Type;
use super::{Evaluator, Inputs, Instance, Scope, Value};
use crate::inputs::terraform::source::{Modules, Source, exact_number};
use crate::inputs::text::attribute;

/// The steps that it takes to ask each pool of a map of `size` for its count, from four threads.
fn steps_for_a_map(size: usize) -> usize {
    let entries: String = (0..size).map(|n| format!("    p{n} = {{ size = {n} }}\n")).collect();
    let pool = "resource \"pool\" \"it\" {\n  for_each = local.filled\n  size = local.filled[each.key].size\n}\n";
    let filled = "  filled = { for name, pool in local.pools : name => merge({ size = 1 }, pool) }\n";
    let root = tempfile::tempdir().unwrap();
    std::fs::write(root.path().join("main.tf"), format!("locals {{\n{filled}  pools = {{\n{entries}  }}\n}}\n{pool}"))
        .unwrap();

    let evaluator = Evaluator::new(Source::new(Some(root.path()), None, Modules::default()), Inputs::default());
    let scope = Scope::root(evaluator.source.root_module().unwrap());
    let block = evaluator.source.block(&scope.module, "resource.pool.it").unwrap();
    let instances = evaluator.expand(&scope, &Instance { name: "pool.it".into(), block, key: None }).unwrap().instances;
    assert_eq!(instances.len(), size);
    let ask = |instance: &Instance| {
        let size = evaluator.argument(&scope, instance, &attribute::parse("size")).unwrap().to_json();
        assert_eq!(scope.address_of(instance), format!("pool.it[\"p{size}\"]"));
    };
    std::thread::scope(|threads| {
        for share in instances.chunks(size / 4) {
            threads.spawn(|| share.iter().for_each(ask));
        }
    });
    evaluator.steps.load(Ordering::Relaxed)
}

#[test]
fn ten_times_the_entries_take_ten_times_the_steps() {
    assert!(steps_for_a_map(1000) < 11 * steps_for_a_map(100));
}

#[test]
fn values_of_different_types_share_the_most_general_one() {
    let unified = |json: serde_json::Value| Type::unify_values(Value::from_json(&json).fields());
    assert!(unified(serde_json::json!([1, "a", true, null])) == Some(Type::String));
    assert!(unified(serde_json::json!([[1], []])) == Some(Type::list(Type::Number)));
    assert!(unified(serde_json::json!([{"a": 1}, {"b": "x"}])) == Some(Type::map(Type::String)));
    assert!(unified(serde_json::json!([1, true])).is_none());
    assert!(unified(serde_json::json!([[1], {"a": 1}])).is_none());
}

#[test]
fn a_number_is_read_only_if_all_its_digits_are_kept() {
    assert_eq!(["12", "-0.25", "1e3", "007"].map(exact_number), [12.0, -0.25, 1000.0, 7.0].map(Some));
    assert_eq!(
        ["9007199254740993", "0.10000000000000001", "1e400", "1e-400", "inf", "NaN", ""].map(exact_number),
        [None; 7]
    );
}
