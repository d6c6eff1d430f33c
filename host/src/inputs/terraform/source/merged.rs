//! A block as Terraform sees it once its override files are merged in.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::body::Entry;
use super::expression::{Expr, Item};
use super::module::Block;
use crate::inputs::text::attribute::Step;

/// Arguments that are for Terraform itself, and not for the provider or the module.
const RESOURCE_META: [&str; 7] =
    ["count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"];
const MODULE_META: [&str; 6] = ["count", "for_each", "providers", "depends_on", "source", "version"];

#[derive(Clone)]
pub struct Merged {
    /// The declaration, then its overrides. Never empty.
    pub layers: Arc<[Arc<Block>]>,
}

impl Merged {
    pub fn primary(&self) -> &Arc<Block> {
        &self.layers[0]
    }

    /// The last layer that writes `name` replaces the earlier ones' attribute or blocks.
    pub fn layer_of(&self, name: &str) -> &Arc<Block> {
        self.layers.iter().rfind(|layer| !layer.body().named(name).is_empty()).unwrap_or(self.primary())
    }

    pub fn named(&self, name: &str) -> &[Entry] {
        self.layer_of(name).body().named(name)
    }

    pub fn item(&self, name: &str) -> Option<&Item> {
        self.layer_of(name).body().item(name)
    }

    pub fn attribute(&self, name: &str) -> Option<&Expr> {
        self.layer_of(name).body().attribute(name)
    }

    pub fn literal(&self, name: &str) -> Option<&str> {
        self.attribute(name)?.as_text().map(|text| &**text)
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        match self.attribute(name)? {
            Expr::Bool(flag) => Some(*flag),
            other => other.as_text()?.parse().ok(),
        }
    }

    /// For a variable or an output. A flag that cannot be read counts as set.
    pub fn is_sensitive(&self) -> bool {
        ["sensitive", "ephemeral"].iter().any(|name| self.attribute(name).is_some() && self.flag(name) != Some(false))
    }

    /// The names of what a resource gives its provider, or a call gives its module.
    pub fn argument_names(&self) -> BTreeSet<&str> {
        let meta: &[&str] = if self.primary().kind == "module" { &MODULE_META } else { &RESOURCE_META };
        let names = self.layers.iter().flat_map(|layer| &layer.body().entries).map(|entry| &*entry.name);
        names.filter(|name| !meta.contains(name)).collect()
    }

    /// The layer whose `ignore_changes` is in force: `all` stays, and an empty list changes nothing.
    pub fn ignoring_layer(&self) -> &Arc<Block> {
        let is_all = |layer: &&Arc<Block>| layer.ignore_changes().is_some_and(|list| list.as_list().is_none());
        let has_items =
            |layer: &&Arc<Block>| layer.ignore_changes().and_then(Expr::as_list).is_some_and(|list| !list.is_empty());
        self.layers.iter().find(is_all).or(self.layers.iter().rfind(has_items)).unwrap_or(self.primary())
    }

    pub fn ignores(&self, path: &[Step]) -> bool {
        let covers = |item: &Item| {
            let is_prefix = |steps: Vec<Step>| {
                steps.len() <= path.len() && steps.iter().zip(path).all(|(a, b)| a.as_key() == b.as_key())
            };
            item.value.as_text().is_some_and(|text| &**text == "*") || item.value.steps().is_some_and(is_prefix)
        };
        match self.ignoring_layer().ignore_changes() {
            Some(Expr::List(items)) => items.iter().any(covers),
            all => all.is_some(),
        }
    }
}

impl Block {
    pub fn lifecycle(&self) -> Option<&Entry> {
        self.body().named("lifecycle").first()
    }

    pub fn ignore_changes(&self) -> Option<&Expr> {
        self.lifecycle()?.body.as_ref()?.attribute("ignore_changes")
    }
}
