//! Compositions that make their pools from a template or a program, which cannot be read.

use std::collections::BTreeSet;

use poolguard_sdk::{Finding, Resource, Value};

use crate::providers::ALL;

pub const COMPOSITION: &str = "apiextensions.crossplane.io/Composition";

/// A `not-checked` finding for the first pipeline step whose text names a kind of pool.
pub fn not_checked(composition: &Resource) -> Option<Finding> {
    for (index, step) in composition.after().get("spec.pipeline").items().enumerate() {
        // Patch-and-transform `resources` are read as pools.
        let mut fields = step.get("input").entries().filter(|(key, _)| *key != "resources");
        if let Some((key, kind)) = fields.find_map(|(key, value)| Some((key, pool_kind_within(value.json())?))) {
            let message = format!("an inline template names `{kind}`, so the pools that it makes were not checked");
            let help = "Check the output of `crossplane render`, and waive this.";
            let path = format!("spec.pipeline[{index}].input.{key}");
            return Some(composition.finding(message).at(&path).help(help).not_checked());
        }
    }
    None
}

fn pool_kind_within(value: &Value) -> Option<&'static str> {
    match value {
        Value::String(text) => pool_kind_in(text),
        Value::Array(items) => items.iter().find_map(pool_kind_within),
        Value::Object(entries) => entries.values().find_map(pool_kind_within),
        _ => None,
    }
}

/// The parts of a group may come in any order, since KCL imports it as `io.upbound.aws.eks`.
fn pool_kind_in(text: &str) -> Option<&'static str> {
    let words: BTreeSet<_> = text.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
    let mut kinds = ALL.iter().flat_map(|provider| provider.types).copied();
    kinds.find(|kind| {
        kind.contains('/') && *kind != COMPOSITION && kind.split(['.', '/']).all(|part| words.contains(part))
    })
}

#[cfg(test)]
mod tests {
    use poolguard_sdk::{json, testing};

    use super::*;

    #[test]
    fn only_a_template_that_names_a_pool_is_not_checked() {
        for (source, names_pool) in [
            ("apiVersion: eks.aws.upbound.io/v1beta2\nkind: NodeGroup\n{{ .rest }}", true),
            ("import models.io.upbound.gcp.container.v1beta2 as gke\nitems = [gke.NodePool {}]", true),
            ("apiVersion: eks.aws.upbound.io/v1beta2\nkind: Addon", false),
            ("apiVersion: example.test/v1\nkind: NodeGroup", false),
        ] {
            let composition = json!({"spec": {"pipeline": [{"input": {"spec": {"source": source}}}]}});
            let rule = not_checked(&testing::resource(COMPOSITION, &composition)).map(|finding| finding.rule);
            assert_eq!(rule.as_deref() == Some("not-checked"), names_pool, "{source}");
        }
    }
}
